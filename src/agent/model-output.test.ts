import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { REPORTED_ARGUMENTS, readReport, TASK_SCHEMA } from "../protocol/fixtures/reports.ts";
import { startAgentRuntime } from "./fixtures/agent-runtime.ts";
import { Conversation } from "./fixtures/conversation.ts";
import { finish, rawModel } from "./fixtures/raw-model.ts";
import { APIS } from "./fixtures/strict-provider.ts";
import { defineTool } from "./index.ts";

const listTexts = (thread) =>
  thread.messages.get().flatMap(({ role, content }) => (role === "assistant" && content) || []);

test.each(REPORTED_ARGUMENTS)("a server tool runs once with the intended values of %s", async (name, expected) => {
  const execute = vi.fn();
  const { thread, warnings } = await startAgentRuntime("compatible", {
    replies: [{ calls: [{ name: "add", args: readReport(name) }] }],
    agent: { tools: [defineTool({ name: "add", description: "", parameters: TASK_SCHEMA, execute })] },
  });
  await thread.send("Add it");
  expect(execute).toHaveBeenCalledExactlyOnceWith(expected, expect.anything());
  expect(warnings).toMatchObject([{ code: "arguments_repaired" }]);
});

describe("a thought in tags", () => {
  test("becomes reasoning, and is not resent", async () => {
    const { thread, getLastRequest } = await startAgentRuntime("compatible", {
      replies: [{ text: readReport("think-tags.txt") }],
    });
    await thread.send("Hi");
    expect(thread.messages.get().slice(1)).toMatchObject([
      { role: "reasoning", content: expect.stringContaining("the discount") },
      { role: "assistant", content: "Hello, how can I help?" },
    ]);
    await thread.send("More");
    expect(getLastRequest()).not.toContain("discount");
  });

  test.each([
    [" <thinking>a < b </th</thinking>\n\nYes", ["a < b </th", "Yes"]],
    ["Qwen writes `<think>` first.", ["Qwen writes `<think>` first."]],
    ["<think>a</think>Then <think>b</think>", ["a", "Then <think>b</think>"]],
    ["<th", ["<th"]],
    ["<table>", ["<table>"]],
  ])("in %j gives %j, however it is split", async (text, expected) => {
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 12 }), async (size) => {
      const deltas = text
        .match(new RegExp(`.{1,${size}}`, "gs"))
        .map((delta) => ({ type: "text-delta", id: "0", delta }));
      const model = rawModel([{ type: "text-start", id: "0" }, ...deltas, { type: "text-end", id: "0" }, finish()]);
      const chat = new Conversation({ model });
      await chat.say();
      expect(chat.messages.slice(1).map(({ content }) => content)).toEqual(expected);
    });
    await fc.assert(property, { seed: 15, numRuns: 12 });
  });
});

describe.each(APIS)("from %s", (api) => {
  const [{ content: emptyText }] = JSON.parse(readReport("empty-reply.json"));

  test.each([{ text: emptyText }, { reasoning: "Hm", text: "\n" }])(
    "the reply %j is an error, and Retry answers",
    async (reply) => {
      const { thread } = await startAgentRuntime(api, { replies: [reply] });
      await thread.send("Hi");
      expect(thread.error.get()).toMatchObject({ code: "model_error", message: "The model's reply was empty." });
      await thread.retry();
      expect([thread.status.get(), listTexts(thread)]).toEqual(["idle", ["OK"]]);
    },
  );

  test("an empty reply after a UI was shown ends the turn", async () => {
    const { client, thread } = await startAgentRuntime(api, { replies: [{ calls: [{ name: "show" }] }, { text: "" }] });
    client.addTool({ name: "show", display: true });
    await thread.send("One");
    expect(thread.status.get()).toBe("idle");
    await thread.send("Two");
    expect(listTexts(thread)).toEqual(["OK"]);
  });

  test("an empty reply after a server tool's lookup is an error", async () => {
    const agent = { tools: [defineTool({ name: "weather", description: "", execute: () => ({ celsius: 3 }) })] };
    const { thread } = await startAgentRuntime(api, {
      agent,
      replies: [{ calls: [{ name: "weather" }] }, { text: "" }],
    });
    await thread.send("Weather?");
    expect(thread.error.get()?.message).toBe("The model's reply was empty.");
  });

  test("the messages after a stop during reasoning are answered", async () => {
    const replies = [{ reasoning: "Let me see", text: "Never", stallAfter: "Let me see" }];
    const { thread } = await startAgentRuntime(api, { replies });
    const turn = thread.send("one");
    await expect.poll(() => thread.messages.get().at(-1)?.content).toBe("Let me see");
    await thread.stop();
    await turn;
    await thread.send("two");
    await thread.send("three");
    expect(listTexts(thread)).toEqual(["OK", "OK"]);
  });
});

test.each([
  ["google", "MALFORMED_RESPONSE"],
  ["google", "OTHER"],
  ["compatible", "insufficient_system_resource"],
])("a reply that %s ends with %s is an error, and Retry answers", async (api, reason) => {
  const { thread } = await startAgentRuntime(api, { replies: [{ text: "Half", finish: reason }] });
  await thread.send("Hi");
  expect(thread.error.get()?.message).toMatch(/broke off/);
  await thread.retry();
  expect(listTexts(thread)).toEqual(["Half", "OK"]);
});

test("a file that the model returns is kept, and sent back to that model", async () => {
  const blocks = [{ inlineData: { mimeType: "image/png", data: "PICTURE0" } }];
  const { thread, tab, provider } = await startAgentRuntime("google", { replies: [{ blocks }] });
  await thread.send("Draw a cat");
  await thread.send("Make it blue");
  const reloaded = tab().thread;
  await reloaded.ready;
  expect(reloaded.messages.get().find(({ role }) => role === "activity").content.parts).toEqual([
    { type: "image", source: { type: "data", value: "PICTURE0", mimeType: "image/png" } },
  ]);
  expect(provider.requests[1].contents[1]).toEqual({ role: "model", parts: blocks });
});

describe("Anthropic", () => {
  const search = [
    { type: "server_tool_use", id: "srvtoolu_1", name: "web_search", input: {} },
    { type: "input_json_delta", partial_json: '{"query":"tides"}' },
  ];
  const result = [{ type: "web_search_tool_result", tool_use_id: "srvtoolu_1", content: [] }];

  test("continues a paused turn, which later requests hold as one reply", async () => {
    const { thread, provider } = await startAgentRuntime("anthropic", {
      replies: [
        { reasoning: "Hm", blocks: [search], finish: "pause_turn" },
        { blocks: [result], text: "High at noon." },
      ],
    });
    await thread.send("Tides?");
    expect([thread.status.get(), listTexts(thread)]).toEqual(["idle", ["High at noon."]]);
    await thread.send("Thanks");
    const types = provider.requests[2].messages[1].content.map(({ type }) => type);
    expect(types).toEqual(["thinking", "server_tool_use", "web_search_tool_result", "text"]);
    expect(provider.measurePrefixReuse()).toEqual([1, 1]);
  });

  test("has its compaction summary hidden from the user, and sent back", async () => {
    const summary = [
      { type: "compaction", content: "" },
      { type: "compaction_delta", content: "Earlier: tides." },
    ];
    const { thread, provider } = await startAgentRuntime("anthropic", {
      replies: [{ blocks: [summary], text: "Noon." }],
    });
    await thread.send("One");
    await thread.send("Two");
    expect(thread.messages.get().flatMap(({ content }) => content || [])).toEqual(["One", "Noon.", "Two", "OK"]);
    expect(provider.requests[1].messages[1].content[0]).toEqual({ type: "compaction", content: "Earlier: tides." });
    expect(JSON.stringify(thread.messages.get())).not.toContain("tides");
  });

  test("gets the whole context again after it has compacted the history", async () => {
    const summary = [
      { type: "compaction", content: "" },
      { type: "compaction_delta", content: "Earlier: tides." },
    ];
    const { client, thread, provider, getLastRequest } = await startAgentRuntime("anthropic", {
      replies: [{ text: "First" }, { blocks: [summary], text: "Second" }],
    });
    client.addContext({ description: "Page", value: "Inbox" });
    for (const text of ["One", "Two", "Three", "Four"]) await thread.send(text);
    expect(getLastRequest().match(/Inbox|Earlier/g)).toEqual(["Inbox", "Earlier", "Inbox"]);
    expect(provider.measurePrefixReuse()).toEqual([1, 1, 1]);
  });

  const overloaded = { type: "error", error: { type: "overloaded_error", message: "Overloaded" } };
  const start = { type: "message_start", message: { id: "msg", usage: { input_tokens: 10 } } };
  const blockStart = { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } };

  test.each([1, 2])(
    "is called again if it reports an overload after %i events and before any output",
    async (count) => {
      const { thread } = await startAgentRuntime("anthropic", {
        replies: [{ events: [...[start, blockStart].slice(0, count), overloaded] }],
      });
      await thread.send("Hi");
      expect([thread.status.get(), listTexts(thread)]).toEqual(["idle", ["OK"]]);
    },
  );

  test("is not called again after output, and the error names the overload", async () => {
    const delta = { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Half" } };
    const { thread } = await startAgentRuntime("anthropic", {
      replies: [{ events: [start, blockStart, delta, overloaded] }],
    });
    await thread.send("Hi");
    expect([thread.error.get()?.message, listTexts(thread)]).toEqual([expect.stringContaining("overloaded"), ["Half"]]);
  });
});

test("llama.cpp's form of the Responses API gets an error that names the remedy", async () => {
  const events = [{ type: "response.created", response: { id: "resp", object: "response", status: "in_progress" } }];
  const { thread } = await startAgentRuntime("openai", { replies: [{ events }] });
  await thread.send("Hi");
  expect(thread.error.get()?.message).toContain('"openai-compatible/…"');
});
