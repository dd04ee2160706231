import { test as base } from "../../e2e/stage.ts";
import { installLockedPackages } from "../tools.mjs";

export const test = base.extend({
  /** The directory of the app on CopilotKit, with its packages installed. */
  appDirectory: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
    async ({}, use) => {
      const directory = "interop/copilotkit/app";
      installLockedPackages(directory);
      await use(directory);
    },
    { scope: "worker", timeout: 600_000 },
  ],
});
