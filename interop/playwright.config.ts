import { defineConfig } from "@playwright/test";
import base from "../playwright.config.ts";

export default defineConfig({
  ...base,
  testDir: ".",
  outputDir: "../test-results",
  globalSetup: "../e2e/build-apps.ts",
  // A file's tests share a server that is slow to start.
  fullyParallel: false,
  timeout: 60_000,
  expect: { timeout: 15_000 },
  // The longest tests start first, so that the workers finish at about the same time.
  projects: ["native", "hosts", "python", "copilotkit"].map((name) => ({
    name,
    testMatch: `${name}/*.spec.ts`,
    testIgnore: "**/node_modules/**",
    metadata: { app: "react" },
    // Both CopilotKit files install into the same directory.
    workers: name === "copilotkit" ? 1 : undefined,
  })),
});
