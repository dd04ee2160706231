// Asks the playground's model for UI, in Chromium, and counts how often what it makes is valid. See docs/interop.md.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { startServer } from "../e2e/processes.mjs";
import { CHROMIUM_ARGS, findChromium } from "../scripts/programs.mjs";
import { CASES } from "./cases.mjs";

const { values: flags } = parseArgs({
  options: { mode: { type: "string" }, minutes: { type: "string", default: "10" } },
});
if (!process.env.VITRINE_MODEL) {
  console.error("Set VITRINE_MODEL, such as openai/gpt-4o, or openai-compatible/NAME with VITRINE_BASE_URL.");
  process.exit(1);
}

/** A past turn that showed a UI. */
const history = ({ name, args }) => [
  { id: "asked", role: "user", content: "Show it." },
  {
    id: "shown",
    role: "assistant",
    toolCalls: [{ id: "call", type: "function", function: { name, arguments: JSON.stringify(args) } }],
  },
  { id: "result", role: "tool", toolCallId: "call", content: '{"id":"ui-1","status":"rendered"}' },
];

const callsIn = (messages) => messages.flatMap(({ toolCalls = [] }) => toolCalls);

/** The results of a tool's calls, in order. One without an `error` has passed its checks and been drawn. */
function resultsOf(tool, messages) {
  const calls = callsIn(messages).filter((call) => call.function.name === tool);
  return calls.flatMap(({ id }) => messages.find(({ toolCallId }) => toolCallId === id) ?? []);
}

/** Opens the playground as a new visitor, and gives the routes of the thread that it shows. */
async function visit(browser, url) {
  const page = await browser.newPage();
  // Suggestions would only keep the model busy.
  await page.route("**/suggest", (route) => route.abort());
  const connecting = page.waitForRequest(/\/connect/);
  await page.goto(url);
  const request = await connecting;
  const { threadId } = request.postDataJSON();
  const ask = (route, data) =>
    page.request.fetch(`${url}/api/copilot${route}`, {
      method: data ? "POST" : "GET",
      headers: request.headers(),
      data,
    });
  return {
    page,
    seed: (messages) => ask("/agent/default/save", { threadId, runId: "seed", messages }),
    read: async () => ({ messages: [], runs: [], ...(await (await ask(`/threads/${threadId}/export`)).json()) }),
    stop: () => ask(`/agent/default/stop/${threadId}`, {}),
  };
}

async function judge({ page, seed, read }, { tool, say, given }) {
  const past = given ? history(given) : [];
  if (given) await seed(past).then(() => page.reload());
  await page.getByRole("textbox", { name: "Message" }).fill(say);
  await page.keyboard.press("Enter");
  for (const end = Date.now() + flags.minutes * 60_000; Date.now() < end;) {
    await sleep(500);
    const isOver = await page.getByRole("button", { name: "Send" }).isVisible();
    const { messages, runs } = await read();
    const results = resultsOf(tool, messages);
    const valid = results.findIndex(({ error }) => !error);
    if (valid >= 0) return valid ? ["repaired", results[0].error] : ["valid"];
    const instead = callsIn(messages.slice(past.length)).map((call) => call.function.name);
    if (instead.length && !instead.includes(tool)) return ["not called", instead.join(", ")];
    if (!isOver || !runs.length) continue;
    if (results.length) return ["invalid", results[0].error];
    return runs.at(-1).error ? ["failed", runs.at(-1).error.message] : ["not called", "only text"];
  }
  return ["timed out"];
}

const cwd = mkdtempSync(join(tmpdir(), "vitrine-"));
const playground = await startServer(resolve("examples/playground/start.mjs"), {
  cwd,
  env: { ...process.env, PORT: "0" },
});
const browser = await chromium.launch({ executablePath: findChromium(), args: CHROMIUM_ARGS });
const totals = {};
try {
  for (const item of CASES.filter(({ mode }) => !flags.mode || mode === flags.mode)) {
    const visitor = await visit(browser, playground.url);
    const [verdict, why] = await judge(visitor, item);
    await visitor.stop();
    await visitor.page.close();
    console.log(`${verdict.padEnd(11)}${item.say}${why ? `\n${"".padEnd(11)}(${why.slice(0, 200)})` : ""}`);
    totals[item.mode] ??= [];
    totals[item.mode].push(verdict);
  }
} finally {
  await browser.close();
  await playground.stop();
  rmSync(cwd, { recursive: true });
}

console.log(`\n${process.env.VITRINE_MODEL}\n\n| Mode | Prompts | First try | After repair |\n|---|---|---|---|`);
for (const [mode, verdicts] of [...Object.entries(totals), ["all", Object.values(totals).flat()]]) {
  const count = (...kinds) => verdicts.filter((verdict) => kinds.includes(verdict)).length;
  console.log(`| ${mode} | ${verdicts.length} | ${count("valid")} | ${count("valid", "repaired")} |`);
}
