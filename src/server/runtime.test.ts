import { readFileSync } from "node:fs";
import { json } from "node:stream/consumers";
import { HttpAgent } from "@ag-ui/client";
import { expect, test, vi } from "vitest";
import { toNodeListener } from "../node/index.ts";
import * as e from "../protocol/fixtures/events.ts";
import { eventsOf, serve, serveAgent, stage } from "./fixtures/stage.ts";
import { CopilotRuntime, VitrineError } from "./index.ts";

const signedIn = { identifyUser: () => ({ id: "ann" }) };
const types = (events) => events.map(({ type }) => type);

test("/info lists the agents and the package's version", async () => {
  const { runtimeUrl } = await stage({ agents: { crew: { url: "http://127.0.0.1:1/", description: "Research" } } });
  const { version } = JSON.parse(readFileSync("package.json", "utf8"));
  expect(await (await fetch(`${runtimeUrl}/info`)).json()).toMatchObject({
    version,
    mode: "sse",
    agents: { crew: { name: "crew", description: "Research" } },
  });
});

test.for([
  ["signed in", signedIn],
  ["with no identity", {}],
])("the official client, %s, completes a tool round trip", async ([, options]) => {
  const { runtimeUrl, reply } = await stage(options);
  const agent = new HttpAgent({ url: `${runtimeUrl}/agent/default/run`, initialMessages: [e.user("u", "Add")] });
  const tools = [{ name: "add", description: "Adds", parameters: { type: "object" } }];
  const [first] = await Promise.all([reply(e.call("c", "add", { a: 1 })), agent.runAgent({ tools })]);
  agent.addMessage({ id: "r", role: "tool", toolCallId: "c", content: "3" });
  const [second] = await Promise.all([reply(e.text("m", "Three")), agent.runAgent({ tools })]);
  expect([first.tools, e.brief(second.messages)]).toEqual([tools, ["user: Add", "assistant: add()", "tool: 3"]]);
  expect(e.brief(agent.messages)).toEqual([...e.brief(second.messages), "assistant: Three"]);
});

test("the official client reads a thread from connect", async () => {
  const { runtimeUrl, reply, post } = await stage(signedIn);
  await Promise.all([reply(e.text("m", "Hello"), e.stateSnapshot({ n: 1 })), post("run", {}).then(eventsOf)]);
  const agent = new HttpAgent({ url: `${runtimeUrl}/agent/default/connect`, threadId: "t" });
  await agent.runAgent();
  expect([e.brief(agent.messages), agent.state]).toEqual([["user: Hi", "assistant: Hello"], { n: 1 }]);
});

test("an @ag-ui/client object works as an agent, with its own middleware", async () => {
  const upstream = await serveAgent(e.run(e.text("m", "Hello")));
  const agent = new HttpAgent({ url: upstream.url }).use((input, next) =>
    next.run({ ...input, forwardedProps: { via: "use" } }),
  );
  const { thread } = (await stage({ agents: { default: agent } })).tab();
  await thread.send("Hi");
  expect(e.brief(thread.messages.get())).toEqual(["user: Hi", "assistant: Hello"]);
  expect(upstream.requests[0].input).toMatchObject({
    threadId: "t",
    messages: [{ content: "Hi" }],
    forwardedProps: { via: "use" },
  });
});

test("middleware changes the input and the events, outermost first, and sees chunks expanded", async () => {
  const tag = (name) =>
    async function* (input, next, { user }) {
      for await (const event of next({
        ...input,
        context: [...input.context, { description: name, value: user.id }],
      })) {
        yield event.type === "TEXT_MESSAGE_CONTENT" ? { ...event, delta: `${name}(${event.delta})` } : event;
      }
    };
  const { tab, reply } = await stage({ ...signedIn, middleware: [tag("outer"), tag("inner")] });
  const { thread } = tab();
  const [input] = await Promise.all([
    reply({ type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "x" }),
    thread.send("Hi"),
  ]);
  expect(input.context).toEqual([
    { description: "outer", value: "ann" },
    { description: "inner", value: "ann" },
  ]);
  expect(thread.messages.get().at(-1).content).toBe("outer(inner(x))");
});

test("an agent that changes its input, or an object that it has yielded, does not change the thread", async () => {
  async function* agent({ state, messages }) {
    messages[0].content = "Rewritten";
    state.list = [];
    yield* [e.started, e.stateSnapshot(state)];
    state.list.push(1);
    yield* [e.stateDelta({ op: "add", path: "/list/-", value: 1 }), e.finished];
  }
  const { tab } = await stage({ agents: { default: agent } });
  await tab().thread.send("Hi");
  const { thread } = tab();
  await thread.ready;
  expect([thread.state.get(), e.brief(thread.messages.get())]).toEqual([{ list: [1] }, ["user: Hi"]]);
});

test("a thrown error is logged in full and shown only if it is a VitrineError", async () => {
  const { post, next, log } = await stage(signedIn);
  const failWith = async (error) =>
    (
      await Promise.all([post("run", { runId: error.message }).then(eventsOf), next().then((run) => run.fail(error))])
    )[0].at(-1);
  const hidden = await failWith(new Error("db password hunter2"));
  expect([hidden.code, hidden.message.includes("hunter2"), log[0].cause.message]).toEqual([
    "agent_error",
    false,
    "db password hunter2",
  ]);
  expect(await failWith(new VitrineError("quota", "Out of credit."))).toEqual({
    type: "RUN_ERROR",
    code: "quota",
    message: "Out of credit.",
  });
});

test("a quiet run gets its headers at once, and then heartbeats", async () => {
  const { post } = await stage({ ...signedIn, heartbeatMs: 10 });
  const response = await post("run", {});
  expect(Object.fromEntries(response.headers)).toMatchObject({
    "cache-control": "no-cache, no-transform",
    "x-accel-buffering": "no",
  });
  let text = "";
  for await (const chunk of response.body) {
    text += Buffer.from(chunk);
    if (text.endsWith(":\n\n:\n\n")) break;
  }
  expect(text).toMatch(/^data: \{"type":"RUN_STARTED"/);
});

test("a stored run outlives its connection, and one that is not stored does not", async () => {
  const { post, next } = await stage();
  const owner = { "vitrine-visitor": "a".repeat(32) };
  const leave = async (headers) => {
    const [response, run] = await Promise.all([post("run", {}, headers), next()]);
    await response.body.cancel();
    return run;
  };
  const [kept, dropped] = [await leave(owner), await leave({})];
  await expect.poll(() => dropped.context.signal.aborted).toBe(true);
  kept.finish(e.text("m", "Later"));
  expect(await (await post("connect", {}, owner)).text()).toContain("Later");
  expect(kept.context.signal.aborted).toBe(false);
});

test("stop closes what is open and finishes as cancelled, but leaves another run alone", async () => {
  const { post, next } = await stage(signedIn);
  const response = await post("run", {});
  (await next()).emit({ type: "STEP_STARTED", stepName: "s" }, e.textStart("m"), e.callStart("c", "f"));
  expect(await (await post("stop/t", { runId: "earlier" })).json()).toEqual({ stopped: false });
  expect(await (await post("stop/t", "")).json()).toEqual({ stopped: true });
  const events = await eventsOf(response);
  expect(types(events).slice(-4)).toEqual(["TEXT_MESSAGE_END", "TOOL_CALL_END", "STEP_FINISHED", "RUN_FINISHED"]);
  expect(events.at(-1).outcome).toEqual({ type: "cancelled" });
});

test("of simultaneous runs on one thread, one starts and the rest are told that it is busy", async () => {
  const { post, next, runs } = await stage(signedIn);
  const responses = await Promise.all(["a", "b", "c"].map((runId) => post("run", { runId })));
  (await next()).finish();
  const ends = await Promise.all(responses.map(async (response) => (await eventsOf(response)).at(-1).code));
  expect([ends.sort(), runs.length]).toEqual([["THREAD_ALREADY_RUNNING", "THREAD_ALREADY_RUNNING", undefined], 1]);
});

test("what a foreign client leaves open is closed before the agent runs", async () => {
  const { post, next, reply } = await stage(signedIn);
  await Promise.all([
    post("run", {}).then(eventsOf),
    next().then((run) => run.end(e.call("c", "f"), e.interrupted({ id: "i", reason: "ask" }))),
  ]);
  const [input] = await Promise.all([reply(), post("run", { messages: [e.user("u2")] }).then(eventsOf)]);
  expect(e.brief(input.messages).slice(2)).toEqual([expect.stringContaining("outcome unknown"), "user: u2"]);
  expect(input.resume).toEqual([{ interruptId: "i", status: "cancelled" }]);
});

test("what cannot be stored is not shown, and the run fails visibly", async () => {
  const { tab, next, store } = await stage();
  const { thread } = tab();
  const sending = thread.send("Hi");
  const run = await next();
  vi.spyOn(store, "append").mockRejectedValueOnce(new Error("disk full"));
  run.emit(e.text("m", "Lost"));
  await sending;
  expect([thread.error.get().code, e.brief(thread.messages.get()), run.context.signal.aborted]).toEqual([
    "store_failed",
    ["user: Hi"],
    true,
  ]);
});

test.for([
  ["a body that is not JSON", "run", "{", 400, "not valid JSON"],
  [
    "a message of the wrong shape",
    "run",
    { messages: [{ id: "u", role: "user", content: 5 }] },
    400,
    "/messages/0/content",
  ],
  ["no thread id", "connect", { threadId: undefined }, 400, "/threadId"],
  ["a thread id with a control character", "run", { threadId: "a\0b" }, 400, "threadId"],
  ["a bad escape", "stop/%E0", "", 400, "escape"],
  ["an unknown route", "walk", {}, 404, "basePath"],
  ["a body over the limit", "run", { state: "x".repeat(3_000_000) }, 413, "limits.requestBody"],
  ["JSON nested too deeply", "run", `{"state":${"[".repeat(5000)}${"]".repeat(5000)}}`, 413, "limits.jsonDepth"],
])("%s is refused with its cause", async ([, route, body, status, cause]) => {
  const { post, runs } = await stage({ ...signedIn, limits: { requestBody: 100_000 } });
  const response = await post(route, body);
  expect([response.status, (await response.json()).message, runs]).toEqual([
    status,
    expect.stringContaining(cause),
    [],
  ]);
});

test("a body of unstated length is refused once it passes the limit", async () => {
  const { runtimeUrl } = await stage({ limits: { requestBody: 1000 } });
  const body = ReadableStream.from(Array.from({ length: 100 }, () => new Uint8Array(10_000)));
  expect((await fetch(`${runtimeUrl}/agent/default/run`, { method: "POST", body, duplex: "half" })).status).toBe(413);
});

test("a user's runs past the limit are refused, until one ends", async () => {
  const { post, reply } = await stage({ ...signedIn, limits: { concurrentRuns: 1 } });
  const first = await post("run", { threadId: "a" });
  expect((await post("run", { threadId: "b" })).status).toBe(429);
  await Promise.all([reply(), first.text()]);
  expect((await post("run", { threadId: "b" })).status).toBe(200);
});

test("the Node listener works behind a mount path and a body parser", async () => {
  const { runtime, reply } = await stage();
  const { url } = await serve(async (req, res) =>
    toNodeListener(runtime)(Object.assign(req, { body: await json(req), originalUrl: req.url, url: "/" }), res),
  );
  const body = JSON.stringify({ threadId: "t", runId: "r", messages: [e.user("u")] });
  const [input] = await Promise.all([
    reply(),
    fetch(`${url}/api/copilot/agent/default/run`, { method: "POST", body }).then(eventsOf),
  ]);
  expect(e.brief(input.messages)).toEqual(["user: u"]);
});

test("a runtime with no agents, or with something else for one, is refused at once", () => {
  expect(() => new CopilotRuntime({ agents: {} })).toThrow("needs an agent");
  expect(() => new CopilotRuntime({ agents: { crew: { url: "/relative" } } })).toThrow('"crew"');
});
