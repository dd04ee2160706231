import { readFileSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { createMediaPart } from "../protocol/media-types.ts";
import { startAgentRuntime } from "./fixtures/agent-runtime.ts";
import { APIS } from "./fixtures/strict-provider.ts";
import { defineTool } from "./index.ts";

const IMAGE_DATA = readFileSync(new URL("../protocol/fixtures/reports/image-refused.png", import.meta.url), "base64");
const IMAGE = { ...createMediaPart(IMAGE_DATA, "image/png"), metadata: { filename: "image-refused.png" } };
const QUESTION = { type: "text", text: "What is this?" };

/** Rejects each request that contains `text`. */
const rejectText = (text, reply = { status: 400 }) => vi.fn((body) => (body.includes(text) ? reply : undefined));
const createToolScenario = (result) => ({
  replies: [{ calls: [{ name: "fetch" }] }],
  agent: { tools: [defineTool({ name: "fetch", description: "", execute: () => result })] },
});

describe.each([...APIS.map((api) => [api, 400]), ["compatible", 404], ["compatible", 500]])(
  "%s, with HTTP %i,",
  (api, status) => {
    test("has the rejected image named, and answers the later messages without it", async () => {
      const reject = rejectText(IMAGE_DATA, { status });
      const { thread, warnings, getLastRequest } = await startAgentRuntime(api, { reject });
      await thread.send([QUESTION, IMAGE]);
      expect(thread.error.get()?.message).toContain('"image-refused.png"');

      await thread.send("Never mind");
      expect(thread.messages.get().at(-1).content).toBe("OK");
      expect(getLastRequest()).toMatch(/What is this\?.*image-refused\.png.* was left out/);
      expect(warnings).toHaveLength(1);

      await thread.send("This confirms the cause");
      reject.mockClear();
      await thread.send("Thanks");
      expect([thread.status.get(), reject.mock.calls.length]).toEqual(["idle", 1]);
    });

    test("answers without a tool's image that it rejects", async () => {
      const { thread } = await startAgentRuntime(api, {
        ...createToolScenario(IMAGE),
        reject: rejectText(IMAGE_DATA, { status }),
      });
      await thread.send("Fetch it");
      expect(thread.messages.get().at(-1).content).toBe("OK");
    });
  },
);

test("an image that was accepted earlier is kept when a later one is rejected", async () => {
  const { thread, getLastRequest } = await startAgentRuntime("anthropic", { reject: rejectText(IMAGE_DATA) });
  await thread.send([createMediaPart("PICTURE0", "image/png")]);
  await thread.send([IMAGE]);
  await thread.send("Never mind");
  expect([thread.status.get(), getLastRequest()]).toEqual(["idle", expect.stringContaining("PICTURE0")]);
});

test.each([400, 404, 500])(
  "an answered image is left out once the model rejects images with HTTP %i",
  async (status) => {
    const reject = vi.fn();
    const { thread } = await startAgentRuntime("compatible", { reject });
    await thread.send([IMAGE]);
    reject.mockImplementation(rejectText(IMAGE_DATA, { status }));
    await thread.send("And now?");
    expect(thread.status.get()).toBe("idle");
  },
);

test.each([
  ["HTTP 413", { status: 413 }],
  ["a content filter", { finish: "refusal" }],
  ["a content filter that cuts off a reply", undefined],
])("a message that is rejected by %s does not fail the next", async (_, rejection) => {
  const reject = rejectText("Forbidden words", rejection ?? { finish: "refusal" });
  if (!rejection) reject.mockReturnValueOnce(undefined).mockReturnValueOnce({ text: "Half", finish: "refusal" });
  const { thread, getLastRequest } = await startAgentRuntime("anthropic", { reject });
  await thread.send("Harmless words");
  await thread.send("Forbidden words");
  expect(thread.status.get()).toBe("error");
  await thread.send("Something else");
  expect([thread.status.get(), getLastRequest()]).toEqual([
    "idle",
    expect.stringMatching(/Harmless.*left out.*Something else/),
  ]);
});

test("a tool's result that is rejected does not fail the next message", async () => {
  const { thread } = await startAgentRuntime("openai", {
    ...createToolScenario("Oversized"),
    reject: rejectText("Oversized"),
  });
  await thread.send("Fetch it");
  expect(thread.status.get()).toBe("error");
  await thread.send("Never mind");
  expect(thread.status.get()).toBe("idle");
});

test("encrypted reasoning that the provider no longer accepts is left out", async () => {
  const replies = [{ reasoning: "Hm", text: "First" }];
  const { thread, getLastRequest } = await startAgentRuntime("openai", { replies, reject: rejectText("encrypted by") });
  await thread.send("One");
  await thread.send("Two");
  expect([thread.status.get(), getLastRequest()]).toEqual(["idle", expect.stringContaining("First")]);
});

test("a rejection that no input caused leaves nothing out afterwards", async () => {
  const reject = vi.fn(() => ({ status: 400 }));
  const { thread, getLastRequest } = await startAgentRuntime("anthropic", { reject });
  await thread.send([QUESTION, IMAGE]);
  await thread.send("Two");
  reject.mockReturnValue(undefined);
  await thread.retry();
  expect(getLastRequest()).toContain(IMAGE_DATA);
});

test.each([{ status: 400 }, { finish: "refusal" }])(
  "after one stray %j, the next request has everything again",
  async (failure) => {
    const { thread, provider, getLastRequest } = await startAgentRuntime("anthropic");
    await thread.send([{ type: "text", text: "I am allergic to peanuts" }, IMAGE]);
    for (const text of ["Two", "Three"]) {
      provider.replies.push(failure);
      await thread.send(text);
      await thread.send("Look again");
      expect(getLastRequest()).toMatch(/allergic to peanuts.*"type":"image"/);
    }
  },
);
