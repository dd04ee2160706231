import { describe, expect, test, vi } from "vitest";
import { startAgentRuntime } from "../agent/fixtures/agent-runtime.ts";
import { defineTool } from "../agent/index.ts";
import { stage } from "./fixtures/stage.ts";

function createObserver() {
  const terminalEvents = [];
  async function* middleware(input, next) {
    for await (const event of next(input)) {
      if (event.type === "RUN_FINISHED" || event.type === "RUN_ERROR") terminalEvents.push(event);
      yield event;
    }
  }
  return { terminalEvents, middleware };
}

describe.each([0, 2])("with %i middleware, the usage of two finished model calls is kept", (middlewareCount) => {
  test.each([
    ["a stop", { text: "Third", stallAfter: "Third" }, { type: "RUN_FINISHED", outcome: { type: "cancelled" } }],
    ["HTTP 400", { status: 400 }, { type: "RUN_ERROR", code: "model_error" }],
  ])("after %s in the third", async (_, thirdReply, expected) => {
    const observers = Array.from({ length: middlewareCount }, createObserver);
    const logger = vi.fn();
    const call = { calls: [{ name: "now" }] };
    const { thread, log } = await startAgentRuntime("anthropic", {
      replies: [call, call, thirdReply],
      agent: { tools: [defineTool({ name: "now", description: "", execute: () => 12 })] },
      runtime: { logger, middleware: observers.map(({ middleware }) => middleware) },
    });
    const turn = thread.send("Hi");
    if (thirdReply.stallAfter) {
      await expect.poll(() => thread.messages.get().at(-1)?.content).toBe("Third");
      await thread.stop();
    }
    await turn;

    const usage = [{ inputTokens: 20, outputTokens: 10 }];
    expect(thread.usage.get()).toMatchObject(usage);
    expect(logger.mock.lastCall[0].run.usage).toMatchObject(usage);
    for (const { terminalEvents } of observers) expect(terminalEvents).toMatchObject([{ ...expected, usage }]);
    expect(log).toHaveLength(thirdReply.status ? 1 : 0);
  });
});

test("middleware sees a stop of an agent that ignores its signal, which is not resumed", async () => {
  const { terminalEvents, middleware } = createObserver();
  const gate = Promise.withResolvers();
  const ended = Promise.withResolvers();
  const sideEffect = vi.fn();
  async function* agent({ threadId, runId }) {
    try {
      yield { type: "RUN_STARTED", threadId, runId };
      yield { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "Working" };
      await gate.promise;
      yield { type: "TEXT_MESSAGE_CHUNK", delta: " on" };
      sideEffect();
    } finally {
      ended.resolve();
    }
  }
  const { thread } = (await stage({ agents: { default: agent }, middleware: [middleware] })).tab();
  void thread.send("Hi");
  await expect.poll(() => thread.messages.get().at(-1)?.content).toBe("Working");
  await thread.stop();
  await expect.poll(() => terminalEvents).toMatchObject([{ outcome: { type: "cancelled" } }]);
  gate.resolve();
  await ended.promise;
  expect(sideEffect).not.toHaveBeenCalled();
});

test("middleware sees an agent's exception as RUN_ERROR, without its message", async () => {
  const { terminalEvents, middleware } = createObserver();
  const cause = new Error("db password");
  const agent = () => {
    throw cause;
  };
  const { tab, log } = await stage({ agents: { default: agent }, middleware: [middleware] });
  await tab().thread.send("Hi");
  expect(terminalEvents).toEqual([
    { type: "RUN_ERROR", code: "agent_error", message: expect.not.stringContaining("password") },
  ]);
  expect(log).toMatchObject([{ cause }]);
});

test("middleware can catch an agent's exception and run it again", async () => {
  const agent = vi.fn(async function* ({ threadId, runId }) {
    yield { type: "RUN_STARTED", threadId, runId };
    if (agent.mock.calls.length === 1) throw new Error("Flaky");
    yield { type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta: "Hello" };
    yield { type: "RUN_FINISHED", threadId, runId };
  });
  async function* retry(input, next) {
    try {
      yield* next(input);
    } catch {
      yield* next(input);
    }
  }
  const { thread } = (await stage({ agents: { default: agent }, middleware: [retry] })).tab();
  await thread.send("Hi");
  expect([thread.status.get(), thread.messages.get().at(-1).content]).toEqual(["idle", "Hello"]);
});
