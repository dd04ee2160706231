import { describe, expect, expectTypeOf, test, vi } from "vitest";
import { z } from "zod";
import { VitrineError } from "../protocol/errors.ts";
import { NOT_APPROVED } from "../protocol/tool-results.ts";
import type { ResumeEntry } from "../protocol/types.ts";
import { scriptedModel } from "../testing/index.ts";
import { Conversation } from "./fixtures/conversation.ts";
import { defineTool, type ServerTool } from "./index.ts";

const parameters = z.object({ n: z.number().default(0) });
const double = defineTool({ name: "double", description: "", parameters, execute: ({ n }) => n * 2 });
const tool = (name: string, execute: ServerTool["execute"]): ServerTool => ({ name, description: "", execute });
const calling = (...toolCalls: [name: string, args?: unknown][]) =>
  scriptedModel([{ toolCalls: toolCalls.map(([name, args]) => ({ name, args })) }, "Done"]);

describe("server tools", () => {
  test("take their argument types from a Standard Schema or a JSON Schema literal", () => {
    const fromJson = defineTool({
      name: "move",
      description: "",
      parameters: { type: "object", properties: { to: { enum: ["a", "b"] }, n: { type: "number" } }, required: ["to"] },
      execute() {},
    });
    expectTypeOf(fromJson.execute).parameter(0).toEqualTypeOf<{ to: "a" | "b"; n?: number }>();
    expectTypeOf(double.execute).parameter(0).toEqualTypeOf<{ n: number }>();
  });

  test("are each run or refused on their own, with one result apiece", async () => {
    const model = calling(
      ["double", { n: 2 }],
      ["double", ""],
      ["double", '{"n":'],
      ["double", { n: "x" }],
      ["toString"],
    );
    const chat = new Conversation({ model, tools: [double] });
    const { events } = await chat.say();
    expect(model.turns[1]?.toolResults).toMatchObject([
      { result: "4", failed: false },
      { result: "0", failed: false },
      { result: expect.stringContaining("Invalid arguments"), failed: true },
      { result: expect.stringContaining("Invalid arguments: n:"), failed: true },
      { result: 'Error: There is no tool named "toString".', failed: true },
    ]);
    expect(events.filter(({ type }) => type === "TOOL_CALL_RESULT")).toHaveLength(5);
  });

  test("run side by side, and a result goes out while others still run", async () => {
    let release = () => {};
    const slow = tool("slow", () => new Promise((resolve) => (release = () => resolve("late"))));
    const model = calling(["slow"], ["double", { n: 1 }]);
    const chat = new Conversation({ model, tools: [slow, double] });
    chat.onEvent = ({ type }) => type === "TOOL_CALL_RESULT" && release();
    await chat.say();
    expect(chat.results.map(({ content }) => content)).toEqual(["2", "late"]);
    expect(model.turns[1]?.toolResults.map(({ result }) => result)).toEqual(["late", "2"]);
  });

  test("get the user and their call's id", async () => {
    const who = tool("who", (_, { user, toolCallId }) => `${user?.id} ${toolCallId}`);
    const chat = new Conversation({ model: calling(["who"]), tools: [who] });
    await chat.say();
    expect(chat.results[0]?.content).toBe(`ada ${chat.results[0]?.toolCallId}`);
  });

  test.each([
    ["an error", new Error("db password hunter2"), 'The tool "fail" failed.'],
    ["a public error", new VitrineError("sold_out", "It is sold out."), "It is sold out."],
  ])("that throw %s are reported, and the model goes on", async (_, cause, shown) => {
    const chat = new Conversation({ model: calling(["fail"]), tools: [tool("fail", () => Promise.reject(cause))] });
    const { events } = await chat.say();
    expect(chat.results).toMatchObject([{ error: shown }]);
    expect(JSON.stringify(events)).not.toContain("hunter2");
    expect(chat.reports).toMatchObject([{ code: "tool_failed", cause }]);
    expect(chat.messages.at(-1)?.content).toBe("Done");
  });

  test("that return what JSON cannot hold have failed", async () => {
    const chat = new Conversation({ model: calling(["big"]), tools: [tool("big", () => 1n)] });
    await chat.say();
    expect(chat.results[0]?.error).toBe('The tool "big" failed.');
  });

  test("are aborted by a stop, which waits for none of them and reports nothing", async () => {
    const deaf = tool("deaf", () => new Promise(() => {}));
    const stopping = tool("stopping", (_, { signal }) => {
      chat.stop.abort();
      signal.throwIfAborted();
    });
    const model = calling(["deaf"], ["stopping"]);
    const chat: Conversation = new Conversation({ model, tools: [deaf, stopping] });
    expect((await chat.say()).error).toBeUndefined();
    expect([chat.results, chat.reports, model.turns.length]).toEqual([[], [], 1]);
  });
});

describe("frontend tools", () => {
  const tools = ["show", "double"].map((name) => ({ name, description: "" }));

  test("are never answered here, and end the run once the server's tools are done", async () => {
    const model = calling(["show", '{"bad":'], ["double", { n: 2 }]);
    const chat = new Conversation({ model, tools: [double] }, { tools });
    await chat.say();
    expect(model.turns.map((turn) => turn.tools)).toEqual([["double", "show"]]);
    expect(chat.results).toMatchObject([{ content: "4" }]);
    expect(chat.fold.standing.run?.status).toBe("success");

    const toolCallId = chat.fold.transcript.unanswered[0]?.callId ?? "";
    await chat.run([{ id: "r", role: "tool", toolCallId, content: "Shown" }]);
    expect(model.turns[1]?.toolResults.map(({ result }) => result)).toEqual(["Shown", "4"]);
  });
});

describe("approval", () => {
  async function ask(needsApproval: ServerTool<{ n: number }>["needsApproval"], ...amounts: unknown[]) {
    const execute = vi.fn(({ n }: { n: number }) => `Paid ${n}`);
    const model = calling(...amounts.map((n): [string, unknown] => ["pay", { n }]));
    const chat = new Conversation({
      model,
      tools: [{ name: "pay", description: "", parameters, needsApproval, execute }],
    });
    await chat.say();
    const answer = (...answers: Omit<ResumeEntry, "interruptId">[]) =>
      chat.run(
        [],
        chat.fold.openInterrupts.map(({ id }, i) => ({ interruptId: id, status: "cancelled", ...answers[i] })),
      );
    return { chat, execute, answer };
  }
  const yes = { status: "resolved", payload: { approved: true } } as const;

  test("holds a call, which then runs once, with its stored arguments", async () => {
    const { chat, execute, answer } = await ask(true, 5);
    const toolCallId = chat.fold.transcript.unanswered[0]?.callId;
    expect(chat.fold.openInterrupts).toMatchObject([
      { id: `${toolCallId}-approval`, reason: "tool_approval", toolCallId, responseSchema: { required: ["approved"] } },
    ]);
    expect(execute).not.toHaveBeenCalled();
    await answer({ status: "resolved", payload: { approved: true, n: 999 } });
    expect(chat.messages.slice(2).map(({ content }) => content)).toEqual(["Paid 5", "Done"]);
    expect(execute).toHaveBeenCalledOnce();
  });

  test.each<Omit<ResumeEntry, "interruptId">>([
    { status: "resolved", payload: { approved: false } },
    { status: "resolved", payload: { approved: "true" } },
    { status: "resolved" },
    { status: "cancelled", payload: { approved: true } },
  ])("is not given by %j", async (entry) => {
    const { chat, execute, answer } = await ask(true, 5);
    await answer(entry);
    expect(chat.results).toMatchObject([{ error: NOT_APPROVED }]);
    expect(execute).not.toHaveBeenCalled();
  });

  test("is decided for each call, and not asked for bad arguments", async () => {
    const { chat, answer } = await ask(async ({ n }, { user }) => user?.id === "ada" && n > 50, 60, 5, "x", 70);
    expect([chat.fold.openInterrupts.length, chat.results.length]).toEqual([2, 2]);
    await answer({ status: "cancelled" }, yes);
    expect(chat.results.slice(2)).toMatchObject([{ error: NOT_APPROVED }, { content: "Paid 70" }]);
  });

  test("that cannot be decided fails the call", async () => {
    const { chat, execute } = await ask(() => Promise.reject(new Error("down")), 5);
    expect(chat.results[0]?.error).toBe('The tool "pay" failed.');
    expect(execute).not.toHaveBeenCalled();
  });

  test("is spent before the tool starts, so that a crash cannot run it twice", async () => {
    const { chat, execute, answer } = await ask(true, 5);
    execute.mockImplementation(() => `${chat.fold.standing.answers.length} answers left`);
    await answer(yes);
    expect(chat.results[0]?.content).toBe("0 answers left");
  });
});
