import { defineConfig } from "@playwright/test";
import { CHROMIUM_ARGS, findChromium } from "./scripts/programs.mjs";

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/build-apps.ts",
  fullyParallel: true,
  workers: 2,
  forbidOnly: true,
  reporter: "dot",
  use: {
    launchOptions: {
      executablePath: findChromium(),
      args: CHROMIUM_ARGS,
    },
  },
  projects: [
    // The suite in e2e/chat is written once, and runs against the app of each framework in e2e/apps.
    ...["react", "vue", "angular", "angular-zones", "element"].map((name) => ({
      name,
      testMatch: ["chat/*.spec.ts", `${name}.spec.ts`],
    })),
    // What is the same in every framework, and slow, runs in one.
    {
      name: "frames",
      testMatch: ["frames/*.spec.ts", "graphql.spec.ts", "migration.spec.ts"],
      metadata: { app: "react" },
    },
    { name: "native", testMatch: "native/*.spec.ts" },
    { name: "fleet", testMatch: "fleet/*.spec.ts" },
    {
      name: "package",
      testMatch: ["playground.spec.ts", "install.spec.ts", "server-rendering.spec.ts", "examples.spec.ts"],
    },
  ],
});
