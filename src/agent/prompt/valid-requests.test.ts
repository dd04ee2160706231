import { createOpenAI } from "@ai-sdk/openai";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import { createMediaPart } from "../../protocol/media-types.ts";
import { startAgentRuntime, startTestProvider } from "../fixtures/agent-runtime.ts";
import { Conversation } from "../fixtures/conversation.ts";
import { APIS, MODELS } from "../fixtures/strict-provider.ts";
import { defineTool } from "../index.ts";

const createTool = (name, execute, parameters) => defineTool({ name, description: "", parameters, execute });
const createPdf = (filename) => ({ ...createMediaPart("JVBERi0x", "application/pdf"), metadata: { filename } });

describe.each(APIS)("%s", (api) => {
  test("gets portable names and schemas, and each tool gets its own", async () => {
    const shape = z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("circle"), radius: z.number() }),
      z.object({ kind: z.literal("square"), side: z.number() }),
    ]);
    const [pin, rival, draw] = [vi.fn(), vi.fn(), vi.fn()];
    const tools = [
      createTool("maps.pin it", pin, z.object({ at: z.tuple([z.number(), z.string()]), $名前: z.string() })),
      createTool("maps_pin_it", rival),
      createTool("draw", draw, shape),
    ];
    const calls = [
      { name: "maps_pin_it_2", args: { at: [1, "a"], ___: "Oslo" } },
      { name: "functions.draw", args: { kind: "square", side: 2 } },
      { name: "draw", args: { kind: "square", radius: 2 } },
    ];
    const { thread, provider } = await startAgentRuntime(api, { replies: [{ calls }], agent: { tools } });
    await thread.send("Go");

    expect(pin).toHaveBeenCalledExactlyOnceWith({ at: [1, "a"], $名前: "Oslo" }, expect.anything());
    expect(draw).toHaveBeenCalledExactlyOnceWith({ kind: "square", side: 2 }, expect.anything());
    expect(rival).not.toHaveBeenCalled();
    const [, { toolCalls }] = thread.messages.get();
    expect(toolCalls.map((call) => call.function.name)).toEqual(["maps.pin it", "draw", "draw"]);
    expect(thread.messages.get().at(-1).content).toBe("OK");
    expect(JSON.stringify(provider.requests[1])).not.toContain("名前");
  });

  test("accepts the history after an invented tool, an invalid call id and half an emoji", async () => {
    const tools = [createTool("cut", () => "ab😀".slice(0, 3))];
    const calls = [{ name: "multi_tool_use.parallel" }, { name: "cut", id: `functions.cut:${"0".repeat(70)}` }];
    const { thread, getLastRequest } = await startAgentRuntime(api, { replies: [{ calls }], agent: { tools } });
    await thread.send("One");
    await thread.send("😀".slice(1));
    expect(thread.status.get()).toBe("idle");
    expect(getLastRequest()).toContain("ab\uFFFD");
  });

  test("gets each PDF under its own name", async () => {
    const { thread, getLastRequest } = await startAgentRuntime(api);
    await thread.send([createPdf("invoice.pdf"), createPdf("contract.pdf")]);
    expect(getLastRequest().match(/\w+\.pdf/g)).toEqual(["invoice.pdf", "contract.pdf"]);
  });

  test("gets a tool's image as an image, and the thread keeps it", async () => {
    const content = [{ type: "text", text: "The chart" }, createMediaPart("PICTURE0", "image/png")];
    const agent = { tools: [createTool("chart", () => content)] };
    const { thread, provider, getLastRequest } = await startAgentRuntime(api, {
      replies: [{ calls: [{ name: "chart" }] }],
      agent,
    });
    await thread.send("One");
    await thread.send("Two");
    expect(thread.messages.get().find(({ role }) => role === "tool").content).toEqual(content);
    expect(getLastRequest()).toMatch(/"(data|url|image_url)":"(data:image\/png;base64,)?PICTURE0"/);
    expect(provider.measurePrefixReuse()).toEqual([1, 1]);
  });

  test("accepts a thread that every other model has written to", async () => {
    const provider = await startTestProvider();
    const others = [
      ...Object.values(MODELS),
      "anthropic/claude-opus-5-5",
      "openai/gpt-5-mini",
      "google/gemini-3-flash",
    ];
    let messages = [];
    for (const model of [...others, MODELS[api]]) {
      provider.replies.push({ reasoning: "Hm", calls: [{ name: "now" }] }, { reasoning: "So", text: "Noon" });
      const chat = new Conversation(
        { ...provider.getAgentOptions(api, model), tools: [createTool("now", () => 12)] },
        { messages },
      );
      expect((await chat.say()).error).toBeUndefined();
      messages = chat.messages;
    }
    expect(provider.requests).toHaveLength(16);
  });

  test("accepts any history", async () => {
    const text = fc.constantFrom("", " ", "Hi", "\ud83d", "<app-context>");
    const callId = fc.constantFrom("0", "a.b:c", "", "x".repeat(90));
    const toolCall = fc.record({
      id: callId,
      type: fc.constant("function"),
      function: fc.record({
        name: fc.constantFrom("now", "a b.c", "", "天気", "9".repeat(90)),
        arguments: fc.constantFrom("", "{", "[1]", '{"a":"\\ud83d"}', '{"\\ud83d":1}'),
      }),
    });
    const content = fc.oneof(text, fc.constantFrom([], [createMediaPart("AAAA", "image/png")], [createPdf("a.pdf")]));
    const encryptedValue = fc.constantFrom("", "opaque", '{"vitrine":{"omitsText":true}}');
    const message = fc.oneof(
      fc.record({ role: fc.constant("user"), content }),
      fc.record({ role: fc.constant("assistant"), content: text, toolCalls: fc.array(toolCall, { maxLength: 2 }) }),
      fc.record({ role: fc.constant("reasoning"), content: text, encryptedValue }),
      fc.record(
        { role: fc.constant("tool"), toolCallId: callId, content, error: text },
        { requiredKeys: ["role", "toolCallId", "content"] },
      ),
    );
    const provider = await startTestProvider();
    const property = fc.asyncProperty(fc.array(fc.tuple(message, fc.boolean()), { maxLength: 8 }), async (entries) => {
      const messages = entries.map(([fields, isOwn], index) => ({
        ...fields,
        id: isOwn ? `reply-${index >> 1}.${index}` : `m${index}`,
      }));
      const context = [{ description: "Page", value: "Inbox" }];
      const { error } = await new Conversation(provider.getAgentOptions(api), { messages, context }).run();
      expect(provider.violations).toEqual([]);
      if (error) expect(error.code).toBe("invalid_request");
    });
    await fc.assert(property, { seed: 15, numRuns: 150 });
  });
});

test("an OpenAI model object is sent whole items, not references", async () => {
  const provider = await startTestProvider({ replies: [{ reasoning: "Hm", text: "First" }] });
  const chat = new Conversation({ model: createOpenAI({ apiKey: "test-key", baseURL: provider.baseURL })("gpt-5") });
  await chat.say();
  await chat.say();
  expect(provider.requests[1]).toMatchObject({
    store: false,
    input: [{}, { type: "reasoning" }, { role: "assistant" }, {}],
  });
});
