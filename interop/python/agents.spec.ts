import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { LLMock } from "@copilotkit/aimock";
import { startProgram } from "../../e2e/processes.mjs";
import { expect, test as staged } from "../../e2e/stage.ts";
import { installPython, installUv } from "../tools.mjs";

const CALLS = { Add: ["add", { a: 1, b: 2 }], Count: ["increment", {}], Refund: ["refund", { order: 7 }] };

/** A scripted model: it makes the call that a message names, and then repeats its result. */
function respond({ messages }) {
  const { role, content } = messages.at(-1);
  const [name, args] = CALLS[content] ?? [];
  if (role === "tool") return { content: `Heard: ${content}` };
  return name ? { toolCalls: [{ name, arguments: JSON.stringify(args) }] } : { content: `You said **${content}**.` };
}

/** None of these libraries may contact anything but the mock. */
const OFFLINE = {
  CREWAI_DISABLE_TELEMETRY: "true",
  CREWAI_TRACING_ENABLED: "false",
  CREWAI_DISABLE_VERSION_CHECK: "true",
  OTEL_SDK_DISABLED: "true",
  LITELLM_LOCAL_MODEL_COST_MAP: "True",
};

/** The newest Python that each library supports. uv checks it against the script's `requires-python`. */
const PYTHON_VERSIONS = { crewai: "3.13", langgraph: "3.14", pydantic: "3.15" };

for (const [name, pythonVersion] of Object.entries(PYTHON_VERSIONS)) {
  const test = staged.extend({
    agent: [
      // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
      async ({}, use) => {
        const model = await LLMock.create({ host: "127.0.0.1", port: 0, chunkSize: 5 });
        model.addFixture({ match: { predicate: () => true }, response: respond });
        const cwd = mkdtempSync(join(tmpdir(), "vitrine-"));
        const env = { OPENAI_BASE_URL: `${model.url}/v1`, OPENAI_API_KEY: "test", CREWAI_STORAGE_DIR: cwd, PORT: "0" };
        const { url, stop } = await startProgram(
          [
            installUv(),
            "run",
            "--quiet",
            "--python",
            installPython(pythonVersion),
            resolve(`examples/python/${name}_agent.py`),
          ],
          {
            cwd,
            env: { ...process.env, ...OFFLINE, ...env },
          },
        );
        await use({ url, model });
        await Promise.all([stop(), model.stop()]);
        rmSync(cwd, { recursive: true });
      },
      { scope: "worker", timeout: 600_000 },
    ],
    runtimeOptions: ({ agent: { url } }, use) => use({ agents: { default: { url } }, onError: console.error }),
  });

  for (const way of ["through the runtime", "straight from the browser"]) {
    test(`${name}, ${way}: text, a frontend tool, shared state and approvals`, async ({ stage, page, agent }) => {
      const direct = way === "straight from the browser" ? { runtimeUrl: null, agentUrl: agent.url } : {};
      const replies = page.locator(".vt-assistant p").filter({ hasText: /^(You said|Heard)/ });
      const said = [];
      const say = async (words) => {
        await stage.input.fill(words);
        await stage.input.press("Enter");
      };
      const hears = async (reply) => {
        said.push(reply);
        await expect(replies).toHaveText(said);
        await stage.idle();
        await expect(page.locator(".vt-error, .vt-interrupt")).toHaveCount(0);
      };
      await stage.open(new URLSearchParams({ options: JSON.stringify(direct) }));

      await say("Grüße 你好");
      await hears("You said Grüße 你好.");

      await say("Add");
      await hears("Heard: 3");
      await expect(page.getByTestId("add")).toHaveText("complete 3");

      await page.locator("#count").click();
      await say("Count");
      await hears("Heard: The count is 2.");
      await expect(page.locator("#count")).toHaveText("Count 2");

      for (const [answer, reply] of [
        ["Deny", /denied/i],
        ["Approve", "Heard: Refunded order 7."],
      ]) {
        await say("Refund");
        await expect(page.locator(".vt-interrupt")).toContainText(/refund/i);
        if (!direct.agentUrl) await page.reload();
        await page.getByRole("button", { name: answer }).click();
        await hears(reply);
      }

      // Typing on is no approval, and the agent must be able to go on.
      await say("Refund");
      await expect(page.locator(".vt-interrupt")).toBeVisible();
      await say("Never mind");
      await expect(replies.last()).toHaveText("You said Never mind.");
      await expect(replies.filter({ hasText: "Refunded" })).toHaveCount(1);

      // The model has been given each turn once.
      const { messages } = agent.model.getLastRequest().body;
      expect(messages.filter(({ role }) => role === "user").map(({ content }) => content)).toEqual([
        ...["Grüße 你好", "Add", "Count", "Refund", "Refund", "Refund", "Never mind"],
      ]);
      expect((await stage.probe()).errors).toEqual([]);
    });
  }
}
