import { LLMock } from "@copilotkit/aimock";
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { Conversation } from "./fixtures/conversation.ts";
import { type BuiltInAgentOptions, defineTool } from "./index.ts";

const mock = new LLMock({ host: "127.0.0.1", port: 0 });
beforeAll(() => mock.start());
afterAll(() => mock.stop());
afterEach(() => {
  mock.reset();
  vi.unstubAllEnvs();
});

const weather = defineTool({
  name: "weather",
  description: "Gets the weather.",
  parameters: z.object({ city: z.string() }),
  execute: ({ city }) => `Rain in ${city}`,
});
const callWeather = { name: "weather", arguments: '{"city":"Oslo"}' };

const OPENAI = "openai/gpt-5";
const ANTHROPIC = "anthropic/claude-sonnet-4-5";
const GOOGLE = "google/gemini-2.5-flash";
const COMPATIBLE = "openai-compatible/meta/llama";

function optionsFor(model: string): BuiltInAgentOptions {
  return { model, apiKey: "test-key", baseURL: `${mock.url}/${model === GOOGLE ? "v1beta" : "v1"}`, tools: [weather] };
}

/** The bodies as they were sent. The mock's own journal rewrites them into one format. */
function recordBodies(): () => string[] {
  const spy = vi.spyOn(globalThis, "fetch");
  return () => spy.mock.calls.map(([, init]) => String(init?.body));
}

describe.each([OPENAI, ANTHROPIC, GOOGLE, COMPATIBLE])("%s", (model) => {
  test("makes a round trip through a server tool and a frontend tool", async () => {
    mock.on({ toolResultContains: "Shown" }, { content: "Take a coat." });
    mock.on({ toolResultContains: "Rain in Oslo" }, { toolCalls: [{ name: "show", arguments: '{"icon":"rain"}' }] });
    mock.onMessage("Weather?", { toolCalls: [callWeather] });
    const chat = new Conversation(optionsFor(model), { tools: [{ name: "show", description: "" }], state: { n: 1 } });

    expect((await chat.say("Weather?")).error).toBeUndefined();
    expect(chat.messages.at(-1)).toMatchObject({ toolCalls: [{ function: { arguments: '{"icon":"rain"}' } }] });
    const toolCallId = chat.fold.transcript.unanswered[0]?.callId ?? "";
    await chat.run([{ id: "r", role: "tool", toolCallId, content: "Shown" }]);

    expect(chat.messages.at(-1)?.content).toBe("Take a coat.");
    expect(chat.fold.standing.run).toMatchObject({ status: "success", usage: [{ totalTokens: expect.any(Number) }] });
    expect(chat.reports).toEqual([]);
  });

  test("names the status of a refusal, and not its body", async () => {
    mock.nextRequestError(401, { message: "Bad key sk-secret" });
    const { error } = await new Conversation(optionsFor(model)).say();
    expect(error?.message).toBe("The model's provider answered HTTP 401. Check the API key.");
    expect(error?.cause).toMatchObject({ statusCode: 401 });
  });

  test("says so when the connection drops in the middle of a reply", async () => {
    mock.onMessage("Hi", { content: "word ".repeat(50) }, { chunkSize: 5, latency: 2, truncateAfterChunks: 8 });
    expect((await new Conversation(optionsFor(model)).say()).error?.message).toMatch(/broke off/);
  });

  test("answers a message with a file that it cannot read, and keeps the one that it can", async () => {
    mock.on({}, { content: "Ok" });
    const bodies = recordBodies();
    const { error } = await new Conversation(optionsFor(model)).say([
      { type: "document", source: { type: "data", value: "AAAA", mimeType: "application/zip" } },
      { type: "image", source: { type: "data", value: "PICTURE0", mimeType: "image/png" } },
    ]);
    expect(error).toBeUndefined();
    expect(bodies()).toEqual([expect.stringContaining("PICTURE0")]);
  });

  test("is sent none of the user's headers", async () => {
    mock.on({}, { content: "Ok" });
    const spy = vi.spyOn(globalThis, "fetch");
    await new Conversation(optionsFor(model)).say();
    const headers = [...new Headers(spy.mock.calls[0]?.[1]?.headers).values()].join();
    expect(headers).toContain("test-key");
    expect(headers).not.toContain("user-token");
  });
});

test("Anthropic gets its signed and redacted thinking back", async () => {
  mock.on({ toolResultContains: "Rain" }, { content: "Wet." });
  mock.on({}, { toolCalls: [callWeather], reasoning: "Hm", reasoningSignature: "sig", redactedThinking: ["hidden"] });
  const bodies = recordBodies();
  await new Conversation(optionsFor(ANTHROPIC)).say();
  expect(JSON.parse(bodies()[1] ?? "").messages[1].content).toMatchObject([
    { type: "redacted_thinking", data: "hidden" },
    { type: "thinking", thinking: "Hm", signature: "sig" },
    { type: "tool_use", name: "weather" },
  ]);
});

test("OpenAI gets whole items back, and tools whose optional fields stay optional", async () => {
  mock.on({ toolResultContains: "Rain" }, { content: "Wet." });
  mock.on({}, { toolCalls: [callWeather], reasoning: "Hm" });
  const bodies = recordBodies();
  await new Conversation(optionsFor(OPENAI)).say();
  expect(JSON.parse(bodies()[1] ?? "")).toMatchObject({
    store: false,
    tools: [{ strict: false }],
    input: [
      { role: "user" },
      { type: "reasoning", encrypted_content: expect.any(String) },
      { type: "function_call" },
      { type: "function_call_output" },
    ],
  });
});

test("Google gets state tools in which every schema has a type or is a bare union", async () => {
  mock.on({}, { content: "Ok" });
  const bodies = recordBodies();
  await new Conversation({ ...optionsFor(GOOGLE), stateTools: true }).say();
  type Node = { type?: string; anyOf?: Node[]; items?: Node; properties?: Record<string, Node> };
  const isTyped = (node: Node | undefined): boolean => {
    if (node?.anyOf) return Object.keys(node).length === 1 && node.anyOf.every(isTyped);
    return node?.type === "array"
      ? isTyped(node.items)
      : !!node?.type && Object.values(node.properties ?? {}).every(isTyped);
  };
  const declarations: Record<string, Node>[] = JSON.parse(bodies()[0] ?? "").tools[0].functionDeclarations;
  expect(declarations.map((tool) => isTyped(tool.parameters ?? tool.parametersJsonSchema))).toEqual([true, true, true]);
});

test("a provider that is down is named as unreachable", async () => {
  const gone = new LLMock({ host: "127.0.0.1", port: 0 });
  const baseURL = await gone.start();
  await gone.stop();
  const { error } = await new Conversation({ model: COMPATIBLE, baseURL }).say();
  expect(error?.message).toBe("The model's provider could not be reached.");
});

test("a provider that does not answer within the timeout is given up", async () => {
  mock.on({}, () => new Promise(() => {}));
  const { error } = await new Conversation({ ...optionsFor(COMPATIBLE), timeout: 20 }).say();
  expect(error).toMatchObject({ code: "model_error", message: expect.stringContaining("timeout") });
});

test("a missing key says which variable to set", async () => {
  vi.stubEnv("OPENAI_API_KEY", undefined);
  const { error } = await new Conversation({ ...optionsFor(OPENAI), apiKey: undefined }).say();
  expect(error).toMatchObject({ code: "invalid_config", message: expect.stringContaining("OPENAI_API_KEY") });
});

test("a missing package says what to install", async () => {
  vi.doMock("@ai-sdk/google", () => Promise.reject(new Error("Cannot find package")));
  const { error } = await new Conversation(optionsFor(GOOGLE)).say();
  vi.doUnmock("@ai-sdk/google");
  expect(error).toMatchObject({
    code: "invalid_config",
    message: expect.stringContaining("npm install @ai-sdk/google"),
  });
});
