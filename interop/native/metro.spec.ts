import { once } from "node:events";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { BuiltInAgent } from "vitrine/agent";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime, memoryStore } from "vitrine/server";
import { run, runAside, test } from "../../e2e/outside.ts";
import { listen } from "../../e2e/stage.ts";
import { script } from "../../examples/playground/script.ts";

const TEST_TOOLS = [
  "jest@30",
  "@react-native/jest-preset@0.89.1",
  "test-renderer@1",
  "@testing-library/react-native@14",
  "@babel/plugin-transform-dynamic-import@7",
];
const HERMESC = `node_modules/hermes-compiler/hermesc/${process.platform === "darwin" ? "osx" : "linux64"}-bin/hermesc`;

const scriptedAgent = new BuiltInAgent({ model: script });

/** Plays the script, but leaves the reply about tools open until it is stopped, so that no test races a stream. */
async function* runAgent(input, context) {
  const staysOpen = input.messages.at(-1).content === "How do I add a tool?";
  for await (const event of scriptedAgent.run(input, context)) {
    if (staysOpen && event.type === "TEXT_MESSAGE_END") await once(context.signal, "abort");
    yield event;
  }
}

test("the React Native example type-checks, runs in the test renderer, and bundles for iOS and Android", async ({
  outside,
}) => {
  test.setTimeout(900_000);
  const app = outside.example("native", ...TEST_TOOLS);
  run(app, "npm", "run", "check");

  const agents = { default: runAgent };
  const site = await listen(
    toNodeListener(new CopilotRuntime({ agents, store: memoryStore(), a2ui: true, openGenerativeUI: true })),
  );
  cpSync("interop/native/jest", app, { recursive: true });
  const globals = JSON.stringify({ RUNTIME_URL: `${site.url}/api/copilot` });
  await runAside(app, "npx", "jest", "--forceExit", "--globals", globals).finally(site.close);

  for (const platform of ["ios", "android"]) {
    const bundle = `${platform}.js`;
    // Hermes compiles the bundle, so minifying it first would only take time.
    const output = run(app, "npx", "metro", "build", "index.js", "--platform", platform, "--out", bundle);
    expect(output).not.toMatch(/\bwarn/i);
    expect(readFileSync(join(app, bundle), "utf8")).toContain("generateSandboxedUi");
    // Hermes refuses syntax and regular expressions that it cannot run.
    run(app, HERMESC, "-w", "-emit-binary", "-out", `${platform}.hbc`, bundle);
  }
});
