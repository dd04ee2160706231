import { createServer as basicApp } from "@modelcontextprotocol/server-basic-vanillajs";
import { build } from "esbuild";
import { e, expect } from "../../e2e/stage.ts";
import { button, column, label, NAME } from "../../e2e/surfaces.ts";
import { serveMcp } from "../../src/server/mcp/fixtures/serve-mcp.ts";
import { test as base } from "./fixture.ts";

const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async runtimeOptions({}, use) {
    const { url, close } = await serveMcp(basicApp);
    await use({
      identifyUser: () => ({ id: "ann" }),
      a2ui: true,
      openGenerativeUI: true,
      mcpApps: { servers: [{ id: "clock", url }] },
    });
    await close();
  },
});

test.beforeAll(({ appDirectory }) =>
  build({
    entryPoints: [`${appDirectory}/page.jsx`],
    outdir: "e2e/dist/copilotkit",
    bundle: true,
    splitting: true,
    format: "esm",
    jsx: "automatic",
    tsconfigRaw: {},
    define: { "process.env.NODE_ENV": '"production"' },
    loader: { ".woff2": "empty", ".woff": "empty", ".ttf": "empty" },
    logLevel: "error",
  }),
);

for (const form of ["routes", "single"]) {
  test.describe(`CopilotKit's client, by ${form === "single" ? "the single route" : "its routes"}`, () => {
    test.beforeEach(async ({ stage, page }) => {
      stage.body = `<link rel="stylesheet" href="/copilotkit/page.css">
        <div id="root" style="height: 90vh"></div><script type="module" src="/copilotkit/page.js"></script>`;
      stage.say = async (words) => {
        await page.locator("textarea").fill(words);
        await page.locator("textarea").press("Enter");
        return stage.next();
      };
      const connected = page.waitForResponse((response) =>
        /connect/.test(response.url() + response.request().postData()),
      );
      await stage.open(form);
      await (await connected).finished();
    });

    test.afterEach(({ stage }) => {
      const paths = stage.requests.filter((path) => path.startsWith("/api/"));
      expect(paths.every((path) => path === "/api/copilot")).toBe(form === "single");
    });

    test("chats, runs a tool, stops, and has it all after a reload", async ({ stage, page }) => {
      (await stage.say("Add them")).finish(e.text("m", "One **moment**"), e.call("c", "add", { a: 1, b: 2 }, "m"));
      const run = await stage.next();
      expect(e.brief(run.input.messages)).toEqual(["user: Add them", "assistant: One **moment** add()", "tool: 3"]);
      run.emit(e.textStart("n"), e.textDelta("n", "It is"));
      await expect(page.getByText("It is")).toBeVisible();

      // A reload in the middle of a run comes back to it.
      await page.reload();
      run.emit(e.textDelta("n", " three"));
      await expect(page.getByText("It is three")).toBeVisible();
      await page.getByTestId("copilot-send-button").click();
      await expect.poll(() => run.context.signal.aborted).toBe(true);

      await page.reload();
      await expect(page.getByText("It is three")).toBeVisible();
      await expect(page.getByTestId("add")).toHaveText("complete 3");
      const { input, finish } = await stage.say("Thanks");
      expect(e.brief(input.messages).slice(2)).toEqual(["tool: 3", "assistant: It is three", "user: Thanks"]);
      finish(e.text("o", "Welcome"));
      await expect(page.getByText("Welcome")).toBeVisible();
    });

    test("lists, renames and archives threads", async ({ stage, page }) => {
      (await stage.say("Hello")).finish(e.text("m", "Done"));
      await expect(page.getByText("Done")).toBeVisible();
      await page.reload();
      await page.getByRole("button", { name: "Thread: Hello" }).click();
      const archived = () => stage.runtime.threads.list({ id: "ann" }, { archived: true });
      await expect.poll(async () => (await archived()).threads).toHaveLength(1);
      await page.reload();
      await expect(page.getByRole("button", { name: "Archived: Renamed" })).toBeVisible();
    });

    test("draws a sandbox, also after a reload", async ({ stage, page }) => {
      const ui = {
        css: "h1{color:red}",
        html: "<h1>Tides</h1>",
        jsExpressions: ["document.querySelector('h1').append('!')"],
      };
      (await stage.say("Draw")).finish(e.call("c", "generateSandboxedUi", ui));
      expect((await stage.reply(e.text("m", "Done"))).messages.at(-1).content).toBe("UI generated");
      const heading = page.locator("iframe").last().contentFrame().getByRole("heading");
      await expect(heading).toHaveText("Tides!");
      await page.reload();
      await expect(heading).toHaveText("Tides!");
    });

    test("draws A2UI and sends its action, also after a reload", async ({ stage, page }) => {
      const components = [
        column("title", "go"),
        label("title", "Tides"),
        ...button("go", "Book", { event: { name: "book" } }),
      ];
      (await stage.say("Draw")).finish(e.call("c", NAME, { surfaceId: "s", components }));
      await expect(page.getByText("Tides")).toBeVisible();
      await page.reload();
      await page.getByRole("button", { name: "Book" }).click();
      expect((await stage.reply(e.text("m", "Booked"))).messages.at(-1).content).toContain("book");
      await expect(page.getByText("Booked")).toBeVisible();
      await expect(page.getByText("Tides")).toHaveCount(1);
    });

    test("shows an MCP App, which calls its tool, also after a reload", async ({ stage, page }) => {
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
