import { jsonSchema, type ModelMessage, streamText } from "ai";
import { expect, test } from "vitest";
import { type ScriptedModel, scriptedModel } from "./index.ts";

const tools = { weather: { inputSchema: jsonSchema({ type: "object" }) } };

async function ask(model: ScriptedModel, messages: ModelMessage[] = [{ role: "user", content: "Hi" }]) {
  const parts = [];
  for await (const part of streamText({ model, system: "Be brief.", messages, tools, onError() {} }).fullStream) {
    parts.push(part);
  }
  return parts;
}

test("replies play in order, in chunks of whole characters, each labelled 0", async () => {
  const model = scriptedModel(["a😀\nbc", "next"], { chunkSize: 2 });
  const deltas = async () => (await ask(model)).filter((part) => part.type === "text-delta");
  expect(await deltas()).toMatchObject(["a😀", "\nb", "c"].map((text) => ({ id: "0", text })));
  expect(await deltas()).toMatchObject(["ne", "xt"].map((text) => ({ id: "0", text })));
});

test("a call past the end of the script says so", async () => {
  expect(await ask(scriptedModel([]))).toContainEqual({
    type: "error",
    error: expect.objectContaining({ message: "The script has no reply for call 1: it has 0." }),
  });
});

test("calls get unique ids, and string arguments are sent raw", async () => {
  const toolCalls = [{ name: "weather" }, { name: "weather", args: '{"n":' }];
  const calls = (await ask(scriptedModel([{ toolCalls }]))).filter((part) => part.type === "tool-call");
  expect(calls).toMatchObject([{ input: {} }, { invalid: true }]);
  expect(calls[0]?.toolCallId).not.toBe(calls[1]?.toolCallId);
});

test("an error comes after the rest of its reply", async () => {
  const parts = await ask(scriptedModel([{ reasoning: "Hm", text: "So", error: new Error("boom") }]));
  const types = parts.map(({ type }) => type).filter((type) => /delta|error/.test(type));
  expect(types).toEqual(["reasoning-delta", "text-delta", "error"]);
});

test("no usage is invented", async () => {
  const finish = (await ask(scriptedModel(["Hi"]))).find((part) => part.type === "finish");
  expect(finish?.totalUsage).toMatchObject({ inputTokens: undefined, outputTokens: undefined });
});

test("a turn holds the latest user message and only the results since", async () => {
  const round = (toolCallId: string, type: "text" | "error-text"): ModelMessage[] => [
    { role: "user", content: `Ask ${toolCallId}` },
    { role: "assistant", content: [{ type: "tool-call", toolCallId, toolName: "weather", input: {} }] },
    {
      role: "tool",
      content: [{ type: "tool-result", toolCallId, toolName: "weather", output: { type, value: "No" } }],
    },
  ];
  const model = scriptedModel(async ({ userText }) => userText);
  await ask(model, [...round("a", "text"), ...round("b", "error-text")]);
  expect(model.turns).toMatchObject([
    {
      userText: "Ask b",
      toolResults: [{ name: "weather", result: "No", failed: true }],
      tools: ["weather"],
      system: "Be brief.",
    },
  ]);
});

test("an abort ends the stream in the middle of a pause", async () => {
  const stop = new AbortController();
  const model = scriptedModel(["A long reply"], { delayMs: 3_600_000 });
  const reader = (await model.doStream({ prompt: [], abortSignal: stop.signal })).stream.getReader();
  await reader.read();
  await reader.read();
  stop.abort();
  await expect(reader.read()).rejects.toMatchObject({ name: "AbortError" });
});
