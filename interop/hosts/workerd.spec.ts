import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { build } from "esbuild";
import { createClient } from "vitrine";
import { mockModel, STORY } from "../../e2e/model.ts";
import { brief } from "../../src/protocol/fixtures/events.ts";
import { installWorkerd } from "../tools.mjs";

/** Without Node's modules, and with loopback as its only network. */
const config = (env) => `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "internet", network = (allow = ["127.0.0.1/32"])),
    (name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "2027-01-01",
      durableObjectNamespaces = [(className = "Copilot", uniqueKey = "copilot")],
      durableObjectStorage = (inMemory = void),
      bindings = [
        (name = "COPILOT", durableObjectNamespace = "Copilot"),
        ${Object.entries(env).map(([name, text]) => `(name = "${name}", text = "${text}")`)}
      ],
    )),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", service = "main")],
);`;

test("with memoryStore, the runtime runs in workerd", async () => {
  const { warnings } = await build({
    entryPoints: ["examples/workerd/worker.js"],
    outfile: test.info().outputPath("worker.js"),
    bundle: true,
    format: "esm",
    // Wrangler's.
    conditions: ["workerd", "worker", "browser"],
  });
  expect(warnings).toEqual([]);
  const model = await mockModel();
  const file = test.info().outputPath("config.capnp");
  writeFileSync(file, config(model.env));
  const child = spawn(installWorkerd(), ["serve", file, "--control-fd=3"], { stdio: ["ignore", 1, 2, "pipe"] });
  try {
    const { port } = JSON.parse(await once(child.stdio[3], "data"));
    const items = new Map();
    const storage = { getItem: (key) => items.get(key), setItem: (key, value) => items.set(key, value) };
    const tab = () => createClient({ runtimeUrl: `http://127.0.0.1:${port}/api/copilot`, storage });
    const [first, second] = [tab(), tab()];
    first.addTool({ name: "showWeather", handler: ({ city }) => city });
    const [thread, other] = [first.thread(), second.thread()];
    await Promise.all([other.ready, thread.send("Weather")]);
    const sent = thread.send("Story");
    await expect.poll(() => other.messages.get().at(-1)?.content).toContain("Once");
    other.stop();
    await sent;

    const said = brief((await second.threads.export(other)).messages);
    expect(said.slice(0, 5)).toEqual([
      "user: Weather",
      "assistant: showWeather()",
      "tool: Oslo",
      "assistant: It is **shown**.",
      "user: Story",
    ]);
    expect([said[5].length < STORY.length, thread.error.get()]).toEqual([true, undefined]);
  } finally {
    child.kill("SIGKILL");
    await model.stop();
  }
});
