import { createHash } from "node:crypto";
import { expect, test, vi } from "vitest";
import { z } from "zod";
import { APP_METADATA } from "../../mcp-apps/wire.ts";
import {
  brief,
  call,
  finished,
  interrupted,
  result,
  run,
  sse,
  started,
  stateSnapshot,
  text,
  user,
} from "../../protocol/fixtures/events.ts";
import { REPORTED_ARGUMENTS, readReport, TASK_SCHEMA } from "../../protocol/fixtures/reports.ts";
import { MAX_STEPS } from "../../protocol/limits.ts";
import { failureOf } from "../../protocol/tool-results.ts";
import { serveAgent } from "../fixtures/stage.ts";
import { mcpStage, namesOf, ofType, served, shopStage, visitor } from "./fixtures/mcp-stage.ts";
import { says, shop, VIEW } from "./fixtures/shop.ts";

const resultsOf = (events) => ofType(events, "TOOL_CALL_RESULT");
const frontend = (name) => ({ name, description: "", parameters: {} });

function deferred() {
  let resolve: (value?: unknown) => void;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

test("a call with a view gets its result, then its activity, and the agent goes on in the same run", async () => {
  const { play, mcp } = await shopStage();
  const { events, inputs } = await play([[stateSnapshot({ n: 1 }), call("c1", "cart", { id: 7 })], text("m", "Done")]);
  const serverHash = createHash("md5")
    .update(JSON.stringify({ type: "http", url: mcp.url }))
    .digest("hex");
  const app = { serverHash, serverId: "shop", resourceUri: VIEW };
  expect(events.filter(({ type }) => /^RUN|CALL_START|RESULT|ACTIVITY/.test(type))).toMatchObject([
    started,
    { metadata: { [APP_METADATA]: app } },
    { toolCallId: "c1", content: "One pear." },
    {
      messageId: expect.stringMatching(/^c1-app-/),
      content: { ...app, toolInput: { id: 7 }, result: { structuredContent: { id: 7 } } },
    },
    finished,
  ]);
  expect(inputs.map(namesOf)).toEqual([
    ["cart", "pay"],
    ["cart", "pay"],
  ]);
  expect(brief(inputs[1].messages)).toEqual(["user: Hi", "assistant: cart()", "tool: One pear."]);
  expect(inputs[1].state).toEqual({ n: 1 });
  expect(inputs[1].runId).not.toBe(inputs[0].runId);
});

test("an image in a result reaches the agent", async () => {
  const image = { type: "image", data: "AAAA", mimeType: "image/png" };
  const { play } = await shopStage({ chart: () => ({ content: [...says("Sales").content, image] }) });
  const { inputs } = await play([[call("c1", "chart")], []]);
  expect(inputs[1].messages.at(-1).content).toEqual([
    { type: "text", text: "Sales" },
    { type: "image", source: { type: "data", value: "AAAA", mimeType: "image/png" } },
  ]);
});

test.each(REPORTED_ARGUMENTS)("the tool runs once with the intended values of %s", async (name, expected) => {
  const handler = vi.fn(() => says("Added."));
  const { play } = await shopStage({ add: [handler, undefined, z.fromJSONSchema(TASK_SCHEMA)] });
  await play([[call("c1", "add", readReport(name))], []]);
  expect(handler).toHaveBeenCalledExactlyOnceWith(expected, expect.anything());
});

test("the older spelling of the resource key names a view too", async () => {
  const { play } = await shopStage({ old: [() => says("Hi"), { "ui/resourceUri": VIEW }] });
  const { events } = await play([[call("c1", "old"), call("c2", "pay")], []]);
  expect(ofType(events, "ACTIVITY_SNAPSHOT")).toMatchObject([{ messageId: expect.stringMatching(/^c1-app-/) }]);
});

test("an agent that uses a call's id again does not overwrite the earlier app", async () => {
  const { play } = await shopStage();
  const { events } = await play([[call("c1", "cart", { id: 1 })], [call("c1", "cart", { id: 2 })], []]);
  expect(new Set(ofType(events, "ACTIVITY_SNAPSHOT").map(({ messageId }) => messageId)).size).toBe(2);
});

test("calls run in parallel, and empty arguments are an empty object", async () => {
  const second = deferred();
  const { play } = await shopStage({
    first: () => second.promise.then(() => says("1")),
    second(args) {
      second.resolve();
      return { content: [], structuredContent: args };
    },
  });
  const { inputs } = await play([[call("c1", "first"), call("c2", "second", " ")], []]);
  expect(brief(inputs[1].messages).filter((line) => line.startsWith("tool"))).toEqual(["tool: 1", "tool: {}"]);
});

test.each([
  ["bad JSON", () => says("Ran"), "{oops", /Invalid arguments/],
  ["a tool's own error", () => ({ ...says("Sold out."), isError: true }), {}, /^Sold out\.$/],
  ["a result over the limit", () => says("x".repeat(9000)), {}, /limits\.eventSize/],
])("%s fails the call, tells its view and lets the agent go on", async (_, handler, args, reason) => {
  const tools = { buy: [handler, { ui: { resourceUri: VIEW } }] };
  const { play } = await shopStage(tools, {}, { limits: { eventSize: 8000 } });
  const { events } = await play([call("c1", "buy", args), []]);
  expect(resultsOf(events).map(failureOf)).toEqual([expect.stringMatching(reason)]);
  expect(ofType(events, "ACTIVITY_SNAPSHOT")[0].content.result.isError).toBe(true);
});

test("names that clash, or that providers refuse, get safe ones that reach the right server", async () => {
  const server = async (id, tools) => ({ id, url: (await served(() => shop(tools))).url });
  const long = "x".repeat(70);
  const { play } = await mcpStage([
    await server("a", { "files.read": says, mine: says, [long]: says, [`${long}y`]: says }),
    await server("2 b", { pay: () => says("From b") }),
  ]);
  const { inputs, events } = await play([call("c1", "_2_b_pay"), []], { tools: [frontend("mine")] });
  const cut = [`a_${"x".repeat(62)}`, `a_${"x".repeat(60)}_2`];
  expect(namesOf(inputs[1])).toEqual([
    "mine",
    "a_cart",
    "a_pay",
    "a_files_read",
    "a_mine",
    ...cut,
    "_2_b_cart",
    "_2_b_pay",
  ]);
  expect(resultsOf(events)[0].content).toBe("From b");
});

test("a pending frontend call ends the run once the MCP calls are answered", async () => {
  const { start, next } = await shopStage();
  const events = start({ tools: [frontend("ask")] });
  const outcome = { type: "success", pendingToolCallIds: ["c1", "c2"] };
  (await next()).end(call("c1", "pay"), call("c2", "ask"), { ...finished, outcome });
  expect(resultsOf(await events)).toMatchObject([{ toolCallId: "c1" }]);
  expect((await events).at(-1).outcome).toEqual({ type: "success", pendingToolCallIds: ["c2"] });
});

test("an interrupt ends the run with its own call not run, and its answer is given only once", async () => {
  const { start, next, play } = await shopStage();
  const events = start();
  (await next()).end(call("c1", "cart"), call("c2", "pay"), interrupted({ id: "i", reason: "ok?", toolCallId: "c2" }));
  expect(resultsOf(await events)).toMatchObject([{ toolCallId: "c1" }]);
  expect((await events).at(-1).outcome.type).toBe("interrupt");
  const resume = [{ interruptId: "i", status: "resolved" }];
  const { inputs } = await play([[result("c2", "No"), call("c3", "cart")], []], { runId: "r2", resume });
  expect(inputs.map((input) => input.resume)).toEqual([resume, undefined]);
});

test.each([
  ["an error", [{ type: "RUN_ERROR", message: "No" }]],
  ["an error after the finish", [finished, { type: "RUN_ERROR", message: "No" }]],
  ["a cancellation", [{ ...finished, outcome: { type: "cancelled" } }]],
])("%s runs no tool", async (_, ending) => {
  const { start, next } = await shopStage();
  const events = start();
  (await next()).end(call("c1", "pay"), ending);
  expect(resultsOf(await events)).toEqual([]);
  expect((await events).at(-1)).toMatchObject(ending.at(-1));
});

test("a call that the caller wrote, or that the agent answered, is not run", async () => {
  const { play } = await shopStage();
  const toolCalls = [{ id: "c0", type: "function", function: { name: "pay", arguments: "{}" } }];
  const messages = [user("u1"), { id: "a", role: "assistant", toolCalls }];
  const { events } = await play([[call("c1", "pay"), result("c1", "Mine")]], { messages }, {});
  expect(resultsOf(events)).toMatchObject([{ content: "Mine" }]);
});

test("Stop cancels a call at its server", async () => {
  const [begun, cancelled] = [deferred(), deferred()];
  const { start, reply, post, log } = await shopStage({
    slow(_, { mcpReq }) {
      mcpReq.signal.addEventListener("abort", cancelled.resolve);
      begun.resolve();
      return cancelled.promise.then(() => says("Late"));
    },
  });
  const events = start();
  await reply(call("c1", "slow"));
  await begun.promise;
  await post("stop/t", {}, visitor("a"));
  await cancelled.promise;
  expect((await events).at(-1).outcome).toEqual({ type: "cancelled" });
  expect(log).toEqual([]);
});

test("an agent that never stops calling is stopped at the step limit", async () => {
  const { play } = await shopStage();
  const { events } = await play(Array.from({ length: MAX_STEPS }, (_, i) => call(`c${i}`, "pay")));
  expect(resultsOf(events)).toHaveLength(MAX_STEPS);
  expect(events.at(-1)).toMatchObject({ type: "RUN_ERROR", code: "step_limit" });
});

test("a remote agent's usage adds up over every run of every stream", async () => {
  const spent = (model, inputTokens) => ({ ...finished, usage: [{ model, inputTokens }] });
  const { url } = await serveAgent(
    [started, ...call("c1", "pay"), spent("a", 1), started, spent("b", 2)],
    [started, spent("a", 4)],
  );
  const { start } = await shopStage({}, {}, { agents: { default: { url } } });
  expect((await start()).at(-1).usage).toEqual([
    { model: "a", inputTokens: 5 },
    { model: "b", inputTokens: 2 },
  ]);
});

test("an agent that leaves its stream open still gets its results, and is then let go", async () => {
  const released = deferred();
  const leaveOpen = (response) => response.on("close", released.resolve).write(sse(run(call("c1", "pay"))));
  const { url, requests } = await serveAgent(leaveOpen, run());
  const { start } = await shopStage({}, {}, { agents: { default: { url } } });
  expect((await start()).at(-1)).toEqual(finished);
  expect(brief(requests[1].input.messages).at(-1)).toBe("tool: Paid.");
  await released.promise;
});
