import { expect, test, vi } from "vitest";
import { OUTCOME_UNKNOWN } from "../../protocol/tool-results.ts";
import type { ContentPart, Message } from "../../protocol/types.ts";
import { Conversation } from "../fixtures/conversation.ts";
import { rawModel } from "../fixtures/raw-model.ts";

const user = (id: string, content: string | ContentPart[] = "Hi"): Message => ({ id, role: "user", content });
const calling = (id: string, args: string): Message => ({
  id,
  role: "assistant",
  toolCalls: [{ id: "0", type: "function", function: { name: "echo", arguments: args } }],
});

async function promptFor(...messages: Message[]) {
  const model = rawModel();
  expect((await new Conversation({ model }).run(messages)).error).toBeUndefined();
  return model.doStreamCalls[0]?.prompt;
}

test("calls left without a result are closed as unknown, with ids and arguments that a provider takes", async () => {
  const prompt = await promptFor(user("1"), calling("2", '{"n":'), user("3"), calling("4", "[1]"), user("5"));
  const output = { type: "error-text", value: `Error: ${OUTCOME_UNKNOWN}` };
  const turn = (toolCallId: string) => [
    { role: "assistant", content: [{ toolCallId, input: {} }] },
    { role: "tool", content: [{ toolCallId, output }] },
    { role: "user" },
  ];
  expect(prompt).toMatchObject([{ role: "user" }, ...turn("0"), ...turn("0_1")]);
});

test("empty messages, and reasoning that led to nothing, are left out", async () => {
  const prompt = await promptFor(
    user("1"),
    { id: "2", role: "reasoning", content: "Hm" },
    { id: "3", role: "assistant", content: "" },
    user("4", " "),
    user("5"),
  );
  expect(prompt?.flatMap(({ content }) => content.map(({ text }) => text))).toEqual(["Hi", "Hi"]);
});

test("another agent's encrypted value is not taken for provider options", async () => {
  const prompt = await promptFor(user("1"), { id: "2", role: "assistant", content: "A", encryptedValue: '{"a":1}' });
  expect(prompt?.[1]).toMatchObject({ content: [{ text: "A", providerOptions: undefined }] });
});

test("inline media, and URLs that the provider fetches, are passed on", async () => {
  const url = "https://127.0.0.1/cat.png";
  const prompt = await promptFor(
    user("1", [
      { type: "audio", source: { type: "data", value: "AAAA", mimeType: "audio/wav" } },
      { type: "image", source: { type: "url", value: "data:image/png;base64,BBBB" } },
      { type: "image", source: { type: "url", value: url } },
    ]),
  );
  expect(prompt?.[0]?.content).toMatchObject([
    { mediaType: "audio/wav", data: "AAAA" },
    { mediaType: "image/png", data: "BBBB" },
    { mediaType: "image/*", data: new URL(url) },
  ]);
});

test.each<[string, ContentPart]>([
  ["a URL that the provider does not fetch", { type: "image", source: { type: "url", value: "http://127.0.0.1/a" } }],
  ["a type that it does not fetch", { type: "video", source: { type: "url", value: "https://127.0.0.1/a" } }],
  [
    "a URL passed as data",
    { type: "image", source: { type: "data", value: "http://127.0.0.1/", mimeType: "image/png" } },
  ],
  ["a file id passed as data", { type: "image", source: { type: "data", value: "file-1", mimeType: "image/png" } }],
  ["a file handle", { type: "image", source: { type: "file", value: "https://127.0.0.1/a" } }],
  ["a malformed URL", { type: "image", source: { type: "url", value: "cat.png" } }],
])("%s is skipped with a note, and not downloaded", async (_, part) => {
  const fetched = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("No network"));
  const prompt = await promptFor(user("1", [part]));
  expect(prompt?.[0]?.content).toMatchObject([{ type: "text", text: expect.stringContaining("left out") }]);
  expect(fetched).not.toHaveBeenCalled();
});
