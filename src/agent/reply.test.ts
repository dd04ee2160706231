import { expect, test } from "vitest";
import type { StreamPart } from "../testing/model-spec.ts";
import { Conversation } from "./fixtures/conversation.ts";
import { call, finish, rawModel, text } from "./fixtures/raw-model.ts";
import { defineTool } from "./index.ts";

const echo = defineTool({ name: "echo", description: "", execute: (args) => args });

async function play(...replies: StreamPart[][]) {
  const model = rawModel(...replies.map((parts) => [...parts, finish()]));
  const chat = new Conversation({ model, tools: [echo] });
  expect((await chat.say()).error).toBeUndefined();
  return { chat, lastPrompt: () => model.doStreamCalls.at(-1)?.prompt };
}

function streamed(id: string, delta: string): StreamPart[] {
  return [
    { type: "tool-input-start", id, toolName: "echo" },
    { type: "tool-input-delta", id, delta },
    { type: "tool-input-end", id },
  ];
}

test("a step's text and calls share one message, and calls may arrive whole", async () => {
  const { chat } = await play([...text("Two "), ...text("calls"), call("a", '{"n":1}'), ...text("\n"), call("b", "")]);
  expect(chat.messages[1]).toMatchObject({
    content: "Two calls",
    toolCalls: [
      { id: "a", function: { arguments: '{"n":1}' } },
      { id: "b", function: { arguments: "{}" } },
    ],
  });
});

test("a whole call with bad JSON keeps its raw text", async () => {
  const { chat } = await play([call("a", '{"n":')]);
  expect(chat.messages[1]).toMatchObject({ toolCalls: [{ function: { arguments: '{"n":' } }] });
  expect(chat.results[0]?.error).toMatch(/^Invalid arguments/);
});

test("text after a call shows after it, and goes back to the model as part of the same reply", async () => {
  const { chat, lastPrompt } = await play([...text("Before"), call("a"), ...text("After")]);
  expect(chat.messages.map(({ content }) => content)).toEqual(["Hi", "Before", "{}", "After", "Done"]);
  expect(lastPrompt()).toMatchObject([
    { role: "user" },
    { role: "assistant", content: [{ text: "Before" }, { toolCallId: "a" }, { text: "After" }] },
    { role: "tool", content: [{ toolCallId: "a" }] },
  ]);
});

test("space before the first word is kept", async () => {
  const { chat } = await play([...text("    "), ...text("code")]);
  expect(chat.messages[1]?.content).toBe("    code");
});

test("call ids that the provider repeats, in a reply or across replies, do not collide", async () => {
  const [one, two, three] = ['{"n":1}', '{"n":2}', '{"n":3}'] as const;
  const { chat } = await play(
    [...streamed("0", one), ...streamed("0", two), call("0", one), call("0", two)],
    [call("0", three)],
  );
  expect(chat.results.map(({ content }) => content)).toEqual([one, two, three]);
  expect(new Set(chat.results.map(({ toolCallId }) => toolCallId)).size).toBe(3);
});

test("parts that the provider leaves open are closed", async () => {
  const { chat } = await play([{ type: "reasoning-start", id: "r" }, ...streamed("a", '{"n":1}')]);
  expect(chat.results).toMatchObject([{ content: '{"n":1}' }]);
});

test("a call that the provider runs itself is left to it", async () => {
  const { chat } = await play([{ ...call("a"), providerExecuted: true }, ...text("Found")]);
  expect(chat.messages.flatMap(({ content, toolCalls }) => toolCalls ?? (content || []))).toEqual(["Hi", "Found"]);
});

test("signatures on reasoning, text and calls go back unchanged, in the next step and the next run", async () => {
  const signed = { anthropic: { signature: "sig" } };
  const redacted = { anthropic: { redactedData: "secret" } };
  const item = { openai: { itemId: "msg_1" } };
  const thought = { google: { thoughtSignature: "ts" } };
  const { chat, lastPrompt } = await play([
    { type: "reasoning-start", id: "0" },
    { type: "reasoning-delta", id: "0", delta: "Hm" },
    { type: "reasoning-delta", id: "0", delta: "", providerMetadata: signed },
    { type: "reasoning-end", id: "0" },
    { type: "reasoning-start", id: "1", providerMetadata: redacted },
    { type: "reasoning-end", id: "1" },
    { type: "text-start", id: "2", providerMetadata: item },
    { type: "text-delta", id: "2", delta: "So" },
    { type: "text-end", id: "2" },
    ...text("Unsigned"),
    { ...call("a"), providerMetadata: thought },
  ]);
  const content = [
    { type: "reasoning", text: "Hm", providerOptions: signed },
    { type: "reasoning", text: "", providerOptions: redacted },
    { type: "text", text: "So", providerOptions: item },
    { type: "text", text: "Unsigned", providerOptions: undefined },
    { type: "tool-call", toolCallId: "a", providerOptions: thought },
  ];
  expect(lastPrompt()?.[1]).toMatchObject({ content });
  await chat.say("More");
  expect(lastPrompt()?.[1]).toMatchObject({ content });
});
