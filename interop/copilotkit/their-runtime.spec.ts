import { json } from "node:stream/consumers";
import { createServer as basicApp } from "@modelcontextprotocol/server-basic-vanillajs";
import { startServer } from "../../e2e/processes.mjs";
import { e, expect, listen } from "../../e2e/stage.ts";
import { button, column, label, NAME } from "../../e2e/surfaces.ts";
import { serveMcp } from "../../src/server/mcp/fixtures/serve-mcp.ts";
import { test as base } from "./fixture.ts";

const test = base.extend({
  theirs: [
    async ({ appDirectory }, use) => {
      const theirs = {};
      const agent = await listen(async (req, res) => {
        const [input, left] = [await json(req), new AbortController()];
        const { threadId, runId } = input;
        res.on("close", () => left.abort()).writeHead(200, { "content-type": "text/event-stream" });
        for await (const event of theirs.agent(input, { signal: left.signal }))
          res.write(e.sse([event.runId ? { ...event, threadId, runId } : event]));
        res.end();
      });
      const mcp = await serveMcp(basicApp);
      const env = { AGENT_URL: agent.url, MCP_URL: mcp.url, COPILOTKIT_TELEMETRY_DISABLED: "true", DO_NOT_TRACK: "1" };
      const { url, stop } = await startServer(`${appDirectory}/runtime.mjs`, { env });
      await use(Object.assign(theirs, { url }));
      await Promise.all([stop(), mcp.close(), agent.close()]);
    },
    { scope: "worker" },
  ],
});

for (const form of ["routes", "single"]) {
  test.describe(`CopilotKit's runtime, by ${form === "single" ? "the single route" : "its routes"}`, () => {
    test.beforeEach(async ({ stage, theirs }) => {
      theirs.agent = stage.agent;
      const runtimeUrl = `${theirs.url}/${form}`;
      await stage.open(
        new URLSearchParams(
          form === "single" ? { singleRoute: runtimeUrl } : { options: JSON.stringify({ runtimeUrl }) },
        ),
      );
    });

    test.afterEach(async ({ stage, page }) => {
      await stage.idle();
      await expect(page.locator(".vt-error")).toHaveCount(0);
      expect((await stage.probe()).errors).toEqual([]);
    });

    test("chats, runs a tool, shares state, stops, and has it all after a reload", async ({ stage, page }) => {
      await page.locator("#count").click();
      const first = await stage.say("Add them");
      expect(first.input.state).toEqual({ count: 1 });
      first.finish(e.text("m", "One moment"), e.stateSnapshot({ count: 5 }), e.call("c", "add", { a: 1, b: 2 }, "m"));
      const run = await stage.next();
      expect(e.brief(run.input.messages)).toEqual(["user: Add them", "assistant: One moment add()", "tool: 3"]);
      run.emit(e.textStart("n"), e.textDelta("n", "It is"));
      const last = page.locator(".vt-assistant").last();
      await expect(last).toHaveText("It is");

      // A reload in the middle of a run comes back to it.
      await page.reload();
      run.emit(e.textDelta("n", " three"));
      await expect(last).toHaveText("It is three");
      await page.getByRole("button", { name: "Stop" }).click();
      await expect.poll(() => run.context.signal.aborted).toBe(true);
      await stage.idle();

      await page.reload();
      await expect(last).toContainText("It is three");
      await expect(page.getByTestId("add")).toHaveText("complete 3");
      await expect(page.locator("#count")).toHaveText("Count 5");
      const { input, finish } = await stage.say("Thanks");
      expect(e.brief(input.messages).slice(2)).toEqual(["tool: 3", "assistant: It is three", "user: Thanks"]);
      finish(e.text("o", "Welcome"));
      await expect(last).toHaveText("Welcome");
    });

    test("draws a sandbox once and edits it, also after a reload", async ({ stage, page }) => {
      (await stage.say("Draw")).finish(e.call("c", "generateSandboxedUi", { html: "<h1>Tides</h1>" }));
      const replace = [{ in: "html", find: "Tides", with: "Winds" }];
      await stage.reply(e.call("d", "update_ui", { id: "ui-1", replace }));
      expect((await stage.reply(e.text("m", "Done"))).messages.at(-1).content).toContain("updated");
      await expect(stage.frame.getByRole("heading")).toHaveText("Winds");
      await stage.idle();
      await page.reload();
      await expect(stage.frame.getByRole("heading")).toHaveText("Winds");
      await expect(page.locator("iframe")).toHaveCount(1);
    });

    test("draws A2UI once and sends its action, also after a reload", async ({ stage, page }) => {
      const components = [
        column("title", "go"),
        label("title", "Tides"),
        ...button("go", "Book", { event: { name: "book" } }),
      ];
      (await stage.say("Draw")).finish(e.call("c", NAME, { surfaceId: "s", components }));
      await expect(page.getByText("Tides")).toHaveCount(1);
      await stage.idle();
      await page.reload();
      await page.getByRole("button", { name: "Book" }).click();
      expect(JSON.stringify((await stage.reply(e.text("m", "Booked"))).messages.slice(3))).toContain("book");
      await expect(page.locator(".vt-assistant").last()).toHaveText("Booked");
      await expect(page.getByText("Tides")).toHaveCount(1);
    });

    test("shows an MCP App, which calls its tool, also after a reload", async ({ stage, page }) => {
      // Its schema library tries `eval`, and does without.
      stage.tolerate = /unsafe-eval/;
      (await stage.say("Time?")).finish(e.call("c", "get-time"));
      await stage.reply(e.text("m", "Done"));
      const time = stage.frame.locator("#server-time");
      await expect(time).toHaveText(/^\d{4}-/);
      const first = await time.innerText();
      await page.reload();
      await expect(time).toHaveText(first);
      await stage.frame.locator("#get-time-btn").click();
      await expect(time).not.toHaveText(first);
      await expect(time).toHaveText(/^\d{4}-/);
    });
  });
}
