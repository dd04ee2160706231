import { describe, expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";
import { createClient } from "./index.ts";

const half = [e.started, e.textStart("m"), e.textDelta("m", "Half")];

describe.for([
  ["straight to an agent", async (url) => watchedClient({ agentUrl: url })],
  ["through the runtime", async (url) => (await stage({ agents: { default: { url } } })).tab()],
])("%s", ([, connect]) => {
  test.for([
    ["no terminal event", half, "stream_truncated", /ended before/, ["assistant: Half"]],
    [
      "a broken connection",
      (res) => res.write(e.sse(half), () => setTimeout(() => res.destroy(), 50)),
      "connection_failed",
      /lost/,
      ["assistant: Half"],
    ],
    ["HTTP 500", (res) => res.writeHead(500).end(), "http_error", /500/, []],
    ["HTTP 401", (res) => res.writeHead(401).end(), "unauthorized", /401/, []],
    [
      "a login page",
      (res) => res.writeHead(200, { "content-type": "text/html" }).end("<p>"),
      "http_error",
      /text\/html/,
      [],
    ],
    [
      "two errors and then a finish",
      [
        ...half,
        { type: "RUN_ERROR", code: "first", message: "Quota" },
        { type: "RUN_ERROR", message: "Second" },
        e.finished,
      ],
      "first",
      /^Quota$/,
      ["assistant: Half"],
    ],
  ])("%s is a failure that names its cause, and a retry asks again", async ([, reply, code, message, kept]) => {
    const agent = await serveAgent(reply, e.run(e.text("n", "Whole")));
    const { thread, errors } = await connect(agent.url);
    await thread.send("Hi");
    expect([thread.status.get(), thread.error.get()]).toMatchObject([
      "error",
      { code, message: expect.stringMatching(message) },
    ]);
    expect(errors.map((error) => error.code)).toEqual([code]);

    await thread.retry();
    expect(e.brief(agent.requests[1].input.messages)).toEqual(["user: Hi"]);
    expect([thread.status.get(), e.brief(thread.messages.get())]).toEqual([
      "idle",
      ["user: Hi", ...kept, "assistant: Whole"],
    ]);
  });

  test("an agent that never closes its stream does not hold up the turn", async () => {
    const agent = await serveAgent((res) => res.write(e.sse(e.run(e.text("m", "Done")))));
    const { thread } = await connect(agent.url);
    await thread.send("Hi");
    expect(thread.status.get()).toBe("idle");
  });

  test("Stop hangs up on the agent, keeps the text and is no error", async () => {
    let closed = false;
    const agent = await serveAgent((res) =>
      res
        .on("close", () => {
          closed = true;
        })
        .write(e.sse(half)),
    );
    const { thread, errors } = await connect(agent.url);
    const sending = thread.send("Hi");
    await expect.poll(() => thread.messages.get().at(-1).content).toBe("Half");
    thread.stop();
    await sending;
    expect([thread.status.get(), errors, e.brief(thread.messages.get())]).toEqual([
      "idle",
      [],
      ["user: Hi", "assistant: Half"],
    ]);
    await expect.poll(() => closed).toBe(true);
  });
});

test("a message that is refused as too large stays on screen, and does not spoil the next", async () => {
  const runtime = await stage({ limits: { requestBody: 2000 } });
  const { thread } = runtime.tab();
  await thread.send("x".repeat(3000));
  expect([thread.error.get().message, thread.messages.get().length]).toEqual([
    expect.stringContaining("limits.requestBody"),
    1,
  ]);
  const [input] = await Promise.all([runtime.reply(), thread.send("Short")]);
  expect([e.brief(input.messages), e.brief(thread.messages.get())]).toEqual([["user: Short"], ["user: Short"]]);
});

test("a message sent while the runtime is out of reach goes with the retry", async () => {
  const runtime = await stage();
  let online = false;
  const { thread } = runtime.tab({
    fetch: (...request) => (online ? fetch(...request) : Promise.reject(new TypeError("offline"))),
  });
  await thread.send("Hi");
  expect(thread.error.get().code).toBe("connection_failed");
  online = true;
  const [input] = await Promise.all([runtime.reply(), thread.retry()]);
  expect(e.brief(input.messages)).toEqual(["user: Hi"]);
});

test("a client whose connection breaks gets back to its run, and goes on with its tools", async () => {
  const runtime = await stage();
  const { client, thread, errors } = runtime.tab();
  client.addTool({ name: "f", handler: () => "ran" });
  const sending = thread.send("Hi");
  const run = await runtime.next();
  run.emit(e.textStart("m"), e.textDelta("m", "One "));
  await expect.poll(() => thread.messages.get().at(-1).content).toBe("One ");
  runtime.server.closeAllConnections();
  run.finish(e.textDelta("m", "two"), e.textEnd("m"), e.call("c", "f", {}, "m"));
  await Promise.all([runtime.reply(), sending]);
  expect([e.brief(thread.messages.get()), errors]).toEqual([["user: Hi", "assistant: One two f()", "tool: ran"], []]);
});

test("headers are asked for at each request, and an agent never sees the visitor's secret", async () => {
  const agent = await serveAgent(e.run(), e.run());
  let token = 0;
  const { thread } = watchedClient({
    agentUrl: agent.url,
    headers: async () => ({ authorization: `Bearer ${++token}` }),
  });
  await thread.send("One");
  await thread.send("Two");
  expect(agent.requests.map(({ headers }) => [headers.authorization, headers["vitrine-visitor"]])).toEqual([
    ["Bearer 1", undefined],
    ["Bearer 2", undefined],
  ]);
});

test("an unknown agent is an error that lists the known ones", async () => {
  const thread = (await stage()).tab().client.thread({ agentId: "sales" });
  await thread.ready;
  expect(thread.error.get()).toMatchObject({
    code: "unknown_agent",
    message: 'No agent "sales". The runtime has: default.',
  });
});

test("a client needs exactly one URL", () => {
  for (const options of [{}, { runtimeUrl: "/a", agentUrl: "/b" }])
    expect(() => createClient(options)).toThrow("either a runtimeUrl or an agentUrl");
});
