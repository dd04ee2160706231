// The built-in agent behind the chat, with the real provider packages and a scripted server that enforces their APIs' rules.
import { readFileSync } from "node:fs";
import { BuiltInAgent, defineTool } from "vitrine/agent";
import { CopilotRuntime, memoryStore } from "vitrine/server";
import { APIS, startStrictProvider } from "../../src/agent/fixtures/strict-provider.ts";
import { readReport } from "../../src/protocol/fixtures/reports.ts";
import { test as base, expect } from "../stage.ts";

const IMAGE_PATH = "src/protocol/fixtures/reports/image-refused.png";
const PICTURE = readFileSync("docs/playground.png", "base64");

const test = base.extend({
  async startChat({ stage, page }, use) {
    await using resources = new AsyncDisposableStack();
    await use(async (api, { tools, middleware, ...script }) => {
      const provider = resources.use(await startStrictProvider(script));
      const agents = { default: new BuiltInAgent({ ...provider.getAgentOptions(api), tools }) };
      const options = { a2ui: true, openGenerativeUI: true, store: memoryStore(), onError() {}, onWarning() {} };
      stage.runtime = new CopilotRuntime({ agents, middleware, ...options, logger() {} });
      resources.defer(() => page.close().then(() => stage.runtime.close({ drainMs: 0 })));
      resources.defer(() => expect(provider.violations).toEqual([]));
      await stage.open();
      return provider;
    });
  },
  sendMessage: ({ stage }, use) =>
    use(async (text) => {
      await stage.input.fill(text);
      await stage.input.press("Enter");
    }),
});

for (const api of APIS) {
  test(`each request of a ten-turn thread extends the previous one, on ${api}`, async ({
    stage,
    page,
    startChat,
    sendMessage,
  }) => {
    const calls = {
      2: { name: "card", args: { title: "Oslo", tags: ["rain"] } },
      4: { name: "update_state", args: { operations: [{ op: "replace", path: "/count", value: 7 }] } },
      5: { name: "generateSandboxedUi", args: { html: "<h1>Tides</h1>" } },
      7: { name: "update_ui", args: { id: "ui-1", set: [{ path: "/title", value: "Bergen" }] } },
    };
    let route = "/inbox";
    const addRoute = (input, next) =>
      next({ ...input, context: [...input.context, { description: "Route", value: route }] });
    const provider = await startChat(api, { middleware: [addRoute] });

    for (let turn = 1; turn <= 10; turn++) {
      if (turn === 6) route = "/orders";
      if (turn === 8) await page.reload();
      // This adds an entry to the app's context.
      if (turn === 9) await page.getByRole("button", { name: "Undo", exact: true }).click();
      if (calls[turn]) provider.replies.push({ reasoning: "A tool fits.", calls: [calls[turn]] });
      provider.replies.push({ reasoning: `Turn ${turn} is simple.`, text: `Answer ${turn}.` });
      await sendMessage(`Question ${turn}`);
      await expect(page.locator(".vt-assistant").last()).toHaveText(`Answer ${turn}.`);
      await stage.idle();
    }

    expect(provider.measurePrefixReuse()).toEqual(Array(13).fill(1));
    expect(JSON.stringify(provider.requests.at(-1))).toMatch(
      /\/inbox.*Turn 1 is.*count\\+":7.*\/orders.*updated.*editsThatTheUserUndid/,
    );
  });
}

test("a model's image and a tool's files are shown, also after a reload", async ({
  page,
  startChat,
  sendMessage,
}, testInfo) => {
  const report = { type: "data", value: btoa("%PDF-1.4"), mimeType: "application/pdf" };
  const parts = [
    { type: "image", source: { type: "data", value: PICTURE, mimeType: "image/png" } },
    { type: "document", source: report, metadata: { filename: "report.pdf" } },
  ];
  await startChat("google", {
    tools: [defineTool({ name: "screenshot", description: "", execute: () => parts })],
    replies: [
      { calls: [{ name: "screenshot" }] },
      { text: "Redrawn:", blocks: [{ inlineData: { mimeType: "image/png", data: PICTURE } }] },
    ],
  });
  const countLoadedImages = () =>
    page.locator(".vt-output-image").evaluateAll((images) => images.filter((image) => image.naturalWidth).length);
  await sendMessage("Redraw the page");
  await expect.poll(countLoadedImages).toBe(2);
  await page.reload();
  await expect.poll(countLoadedImages).toBe(2);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "report.pdf" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toBe("%PDF-1.4");
  await page.screenshot({ path: testInfo.outputPath("files.png") });
});

test("a thought in tags is collapsed, and a compaction summary is hidden", async ({
  stage,
  page,
  startChat,
  sendMessage,
}) => {
  const summary = [
    { type: "compaction", content: "" },
    { type: "compaction_delta", content: "Summary so far" },
  ];
  await startChat("anthropic", { replies: [{ blocks: [summary], text: readReport("think-tags.txt") }] });
  await sendMessage("Hi");
  await expect(page.locator(".vt-assistant")).toHaveText("Hello, how can I help?");
  await stage.idle();
  await expect(page.getByText("the discount")).toBeHidden();
  await page.getByText("Reasoning", { exact: true }).click();
  await expect(page.getByText("the discount")).toBeVisible();
  await expect(page.locator("body")).not.toContainText("Summary so far");
});

test("an empty reply offers Retry, and a rejected image is named", async ({ page, startChat, sendMessage }) => {
  const reject = (body) => (body.includes("image_url") ? { status: 400 } : undefined);
  await startChat("compatible", { reject, replies: [{ text: "" }, { text: "First" }, { text: "Second" }] });
  await sendMessage("Hi");
  await expect(page.getByRole("alert")).toContainText("empty");
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.locator(".vt-assistant")).toHaveText(["First"]);

  await page.locator("input[type=file]").setInputFiles(IMAGE_PATH);
  await expect(page.getByRole("img", { name: "image-refused.png" })).toBeVisible();
  await sendMessage("What is this?");
  await expect(page.getByRole("alert")).toContainText("image-refused.png");
  await sendMessage("Never mind");
  await expect(page.locator(".vt-assistant")).toHaveText(["First", "Second"]);
});
