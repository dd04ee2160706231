import { expect, test, vi } from "vitest";
import { z } from "zod";
import * as e from "../protocol/fixtures/events.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";

const forever = () => new Promise(() => {});
const results = ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content);

async function withTools(...tools) {
  const runtime = await stage();
  const open = () => {
    const tab = runtime.tab();
    for (const tool of tools) tab.client.addTool(tool);
    return tab;
  };
  return { ...runtime, ...open(), open };
}

test("tools and context are offered while they are registered, and the latest of a name counts", async () => {
  const { client, thread, reply } = await withTools(
    { name: "f", description: "Old", handler() {} },
    { name: "off", available: false, handler() {} },
  );
  client.addTool({ name: "theirs", agentId: "other", handler() {} });
  const removers = [
    client.addTool({ name: "f", description: "New", parameters: z.object({ n: z.number() }), handler() {} }),
    client.addContext({ description: "Page", value: { id: 7 } }),
  ];
  const [first] = await Promise.all([reply(), thread.send("One")]);
  for (const remove of removers) remove();
  const [second] = await Promise.all([reply(), thread.send("Two")]);
  expect(first).toMatchObject({
    tools: [{ description: "New", parameters: { required: ["n"] } }],
    context: [{ description: "Page", value: '{"id":7}' }],
  });
  expect(second).toMatchObject({ tools: [{ description: "Old" }], context: [] });
});

test("parallel calls are each run or refused on their own, with one follow-up", async () => {
  const handler = vi.fn(({ n = 0 }) => ({ n }));
  const { thread, reply, runs } = await withTools({
    name: "f",
    parameters: z.object({ n: z.number().optional() }),
    handler,
  });
  const calls = [
    e.call("a", "f", '{"n":1}', "m"),
    e.call("b", "f", "", "m"),
    e.call("c", "f", '{"n":', "m"),
    e.call("d", "nope", {}, "m"),
  ];
  const [, next] = await Promise.all([reply(...calls), reply(), thread.send("Go")]);
  expect(results(next)).toEqual([
    '{"n":1}',
    '{"n":0}',
    expect.stringContaining("Invalid arguments"),
    'Error: There is no tool "nope".',
  ]);
  expect(next.messages[1].toolCalls.map((call) => call.function.arguments)).toEqual(['{"n":1}', "{}", "{}", "{}"]);
  expect([handler.mock.calls.length, runs.length]).toEqual([2, 2]);
});

test("handlers run at the same time", async () => {
  const waiting = [];
  const meet = () => new Promise((resolve) => waiting.push(resolve) === 2 && waiting.map((release) => release("met")));
  const { thread, reply } = await withTools({ name: "meet", handler: meet });
  const [, next] = await Promise.all([reply(e.call("a", "meet"), e.call("b", "meet")), reply(), thread.send("Go")]);
  expect(results(next)).toEqual(["met", "met"]);
});

test("bad arguments reach no handler, and the model and the developer are told the field", async () => {
  const handler = vi.fn();
  const parameters = { type: "object", properties: { tags: { type: "array" } } };
  const { thread, reply, errors } = await withTools({ name: "tag", parameters, handler, followUp: false });
  const [, next] = await Promise.all([reply(e.call("c", "tag", { tags: "a,b" })), reply(), thread.send("Go")]);
  expect(next.messages.at(-1).error).toContain("tags");
  expect([handler.mock.calls, errors.map(({ code }) => code)]).toEqual([[], ["invalid_arguments"]]);
});

test("a handler that throws gives an error result, and the model continues", async () => {
  const { thread, reply, errors } = await withTools({
    name: "f",
    handler: () => Promise.reject(new Error("No stock")),
  });
  const [, next] = await Promise.all([reply(e.call("c", "f")), reply(e.text("m", "Sorry")), thread.send("Go")]);
  expect(next.messages.at(-1)).toMatchObject({ role: "tool", error: "No stock" });
  expect([thread.status.get(), errors[0].code]).toEqual(["idle", "tool_failed"]);
});

test("a call that the agent has answered runs no handler", async () => {
  const handler = vi.fn();
  const { thread, reply, runs } = await withTools({ name: "f", handler });
  await Promise.all([reply(e.call("c", "f"), e.result("c", "server")), thread.send("Go")]);
  expect([handler.mock.calls, runs.length]).toEqual([[], 1]);
});

test("with followUp off, the result is stored and the agent does not run again", async () => {
  const { thread, reply, runs, open } = await withTools({ name: "card", display: true, followUp: false });
  await Promise.all([reply(e.call("a", "card", {}, "m"), e.call("b", "card", {}, "m")), thread.send("Go")]);
  const reloaded = open().thread;
  await reloaded.ready;
  expect(results({ messages: reloaded.messages.get() })).toEqual([
    '{"id":"ui-1","status":"rendered"}',
    '{"id":"ui-2","status":"rendered"}',
  ]);
  expect(runs).toHaveLength(1);
});

test("a turn stops after 20 steps, and says so", async () => {
  const agent = await serveAgent(...Array.from({ length: 25 }, (_, i) => e.run(e.call(`c${i}`, "again"))));
  const { client, thread } = watchedClient({ agentUrl: agent.url });
  client.addTool({ name: "again", handler() {} });
  await thread.send("Go");
  expect([agent.requests.length, thread.error.get().code]).toEqual([20, "step_limit"]);
});

test("a call stopped during its arguments is never run, and has one result before the next message", async () => {
  const handler = vi.fn();
  const { thread, next, reply } = await withTools({ name: "f", handler });
  const sending = thread.send("Go");
  (await next()).emit(e.callStart("c", "f"), e.callDelta("c", '{"n":'));
  await expect.poll(() => thread.messages.get()).toHaveLength(2);
  thread.stop();
  await sending;
  const [input] = await Promise.all([reply(), thread.send("hello")]);
  expect(e.brief(input.messages)).toEqual([
    "user: Go",
    "assistant: f()",
    expect.stringMatching(/^tool: Error/),
    "user: hello",
  ]);
  expect(handler).not.toHaveBeenCalled();
});

test("a call of an unknown tool has one result before the next message", async () => {
  const { thread, reply, errors } = await withTools();
  await Promise.all([reply(e.call("c", "nope")), thread.send("Go")]);
  const [input] = await Promise.all([reply(), thread.send("hello")]);
  expect(e.brief(input.messages).slice(2)).toEqual(['tool: Error: There is no tool "nope".', "user: hello"]);
  expect(errors[0].code).toBe("unknown_tool");
});

test("after a reload during a handler its outcome is unknown, and it is not run again", async () => {
  const handler = vi.fn(forever);
  const { thread, reply, open } = await withTools({ name: "pay", handler }, { name: "quick", handler: () => "done" });
  thread.send("Go");
  await reply(e.call("a", "quick", {}, "m"), e.call("b", "pay", {}, "m"));
  const load = async () => {
    const reloaded = open().thread;
    await reloaded.ready;
    return reloaded;
  };
  await expect.poll(async () => (await load()).messages.get()).toHaveLength(3);
  const [input] = await Promise.all([reply(), (await load()).send("hello")]);
  expect(results(input)).toEqual(["done", expect.stringContaining("outcome unknown")]);
  expect(handler).toHaveBeenCalledOnce();
});

test("Stop aborts a handler, even one that ignores its signal, and starts no follow-up", async () => {
  const handler = vi.fn(forever);
  const { thread, reply, runs } = await withTools({ name: "f", handler });
  const sending = thread.send("Go");
  await reply(e.call("c", "f"));
  await expect.poll(() => handler).toHaveBeenCalled();
  thread.stop();
  await sending;
  expect(handler.mock.calls[0][1]).toMatchObject({ toolCallId: "c", signal: { aborted: true } });
  expect([thread.status.get(), thread.messages.get().at(-1).error, runs.length]).toEqual([
    "idle",
    expect.stringContaining("outcome unknown"),
    1,
  ]);
});

test("Stop in the tick of a send starts no run, and keeps the message", async () => {
  const { thread, runs, open } = await withTools();
  const sending = thread.send("Go");
  thread.stop();
  await sending;
  const reloaded = open().thread;
  await reloaded.ready;
  expect([runs, e.brief(reloaded.messages.get())]).toEqual([[], ["user: Go"]]);
});

test("a result that was saved first is still followed up, also if the thread then had to be read again", async () => {
  const { tab, reply, runs } = await stage();
  const { client, thread } = tab();
  client.addTool({ name: "ask" });
  await Promise.all([thread.send("Hi"), reply(e.call("c", "ask"))]);
  client.definitions.prepare = async () => {
    await expect.poll(() => thread.replica.hasUnsent).toBe(false);
    thread.link.doubt();
  };
  void reply();
  await thread.respond("c", "Yes");
  expect(runs).toHaveLength(2);
});

test("tools are offered in one order, whichever registered first", async () => {
  const { tab, reply } = await stage();
  const { client, thread } = tab();
  for (const name of ["b", "c", "a"]) client.addTool({ name, handler() {} });
  const [, { tools }] = await Promise.all([thread.send("Hi"), reply()]);
  expect(tools.map(({ name }) => name)).toEqual(["a", "b", "c"]);
});

test("a result that was saved first is still followed up if another tab then stores something", async () => {
  const { tab, reply, runs } = await stage();
  const { client, thread } = tab();
  client.addTool({ name: "ask" });
  await Promise.all([thread.send("Hi"), reply(e.call("c", "ask"))]);
  client.definitions.prepare = async () => {
    await expect.poll(() => thread.replica.hasUnsent).toBe(false);
    const other = tab().thread;
    await other.ready;
    other.setState({ n: 1 });
    await expect.poll(() => other.replica.hasUnsent).toBe(false);
  };
  void reply();
  await thread.respond("c", "Yes");
  expect(runs.map(({ input }) => input.state)).toEqual([{}, { n: 1 }]);
});
