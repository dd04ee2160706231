import { createServer as basicApp } from "@modelcontextprotocol/server-basic-vanillajs";
import { noOutsideData, outsideSet } from "../../src/protocol/fixtures/outside-data.ts";
import { serveMcp } from "../../src/server/mcp/fixtures/serve-mcp.ts";
import { e, expect, listen, test as staged } from "../stage.ts";
import { activity, button, column, draw, label, NAME } from "../surfaces.ts";
import { edit, turn } from "../turns.ts";

const test = staged.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async runtimeOptions({}, use) {
    const { url, close } = await serveMcp(basicApp);
    await use({ a2ui: true, openGenerativeUI: true, mcpApps: { servers: [{ id: "clock", url }] } });
    await close();
  },
});

test.use({ viewport: { width: 390, height: 800 } });

test.beforeEach(({ stage, page }) => {
  stage.say = async (words) => {
    await stage.input.fill(words);
    await page.getByRole("button", { name: "Send" }).click();
    return stage.next();
  };
  // Within the WebView's page stand the usual two frames.
  stage.frame = stage.frame.locator("iframe").contentFrame();
});

test.afterEach(async ({ page }, { title }) => {
  await page.screenshot({ path: test.info().outputPath("native.png") });
  // Nothing of the web's own views has been drawn.
  await expect(page.locator("[class*=vt-]"), title).toHaveCount(0);
});

const MARKDOWN = `## Tides 潮汐

High at **nine**, see [the table](https://tides.example/) and \`port_name\`. ![Map](https://maps.example/a.png)

3. Cast *off*
4. Sail
   - North

- [x] Done

| Port | Hour |
|---|--:|
| Oslo | 9 |

> Mind the rocks.

\`\`\`js
const end = "yes";
\`\`\``;

test("markdown streams into native views, stops, and is there after a restart", async ({ stage, page }) => {
  await stage.open();
  await expect(page.getByText("How can I help?")).toBeVisible();
  const run = await stage.say("Tides?");
  expect(run.input.tools.find(({ name }) => name === NAME).description).not.toContain("Chart");
  run.emit(e.reasoning("r", "Let me see"), e.textStart("m"), e.textDelta("m", MARKDOWN.slice(0, 27)));
  await expect(page.getByText("High at nine")).toBeVisible();
  run.emit(e.textDelta("m", MARKDOWN.slice(27)));
  await expect(page.getByText('const end = "yes";')).toBeVisible();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.getByText("Stopped")).toBeVisible();
  expect(run.context.signal.aborted).toBe(true);

  await page.reload();
  await expect(page.getByRole("heading")).toHaveText("Tides 潮汐");
  await expect(page.getByText("nine", { exact: true })).toHaveCSS("font-weight", "600");
  await expect(page.getByRole("listitem")).toHaveText(["3.Cast off", "4.Sail•North", "•North"]);
  await expect(page.getByRole("checkbox", { name: "Done" })).toBeChecked();
  await expect(page.getByRole("button", { name: "Load image from maps.example" })).toBeVisible();
  await expect(page.getByText("const", { exact: true })).toHaveCSS("color", "rgb(153, 51, 115)");
  await page.getByRole("button", { name: "Reasoning" }).click();
  await expect(page.getByText("Let me see")).toBeVisible();
  await page.evaluate(() => Object.assign(window, { open: (url) => window.probe.handled.push(url) }));
  await page.getByRole("link", { name: "the table" }).click();
  expect((await stage.probe()).handled).toEqual(["https://tides.example/"]);
});

test("tools, components, edits, approvals and state work as on the web", async ({ stage, page }) => {
  await stage.open();
  await page.getByRole("button", { name: "Count 0" }).click();
  const card = e.call("c", "card", { title: "Oslo", tags: ["a"] });
  const { messages, state } = await turn(stage, e.call("a", "add", { a: 1, b: 2 }), card);
  const results = messages.filter(({ role }) => role === "tool").map(({ content }) => content);
  expect([results, state]).toEqual([["3", '{"id":"ui-1","status":"rendered"}'], { count: 1 }]);
  await page.getByRole("button", { name: "Clicked 0" }).click();
  await edit(stage, { id: "ui-1", set: [{ path: "/title", value: "Bergen" }] });
  await expect(page.getByTestId("card")).toHaveText("Bergen: aClicked 1");
  await page.getByRole("button", { name: "Updated" }).click();
  await page.getByRole("button", { name: "Undo", exact: true }).click();
  await expect(page.getByTestId("card")).toContainText("Oslo");

  (await stage.say("Go")).finish(e.call("h", "confirm", { what: "it" }));
  await page.getByRole("button", { name: "Confirm it" }).click();
  (await stage.next()).end(e.interrupted({ id: "i", reason: "confirm", message: "Refund?" }));
  await page.getByRole("button", { name: "Approve" }).click();
  const run = await stage.next();
  expect(run.input.resume[0].payload).toEqual({ approved: true });
  run.end({ type: "RUN_ERROR", message: "Overloaded" });
  await expect(page.getByRole("alert")).toContainText("Overloaded");
});

test("a long reply is followed until the person scrolls up", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  run.emit(e.textStart("m"), e.textDelta("m", `${"Line\n\n".repeat(60)}First`));
  await expect(page.getByText("First")).toBeInViewport();
  await page.mouse.move(200, 300);
  await page.mouse.wheel(0, -400);
  const back = page.getByRole("button", { name: "Scroll to bottom" });
  await expect(back).toBeVisible();
  run.finish(e.textDelta("m", "\n\nSecond"), e.textEnd("m"));
  await expect(page.getByText("Second")).not.toBeInViewport();
  await back.click();
  await expect(page.getByText("Second")).toBeInViewport();
});

test("an A2UI form checks what is entered in native controls, and sends it", async ({ stage, page }) => {
  await stage.open();
  const bound = (id, component, more) => ({ id, component, label: id, value: { path: `/${id}` }, ...more });
  const fields = ["name", "agree", "size", "seats", "day"];
  const context = Object.fromEntries(fields.map((id) => [id, { path: `/${id}` }]));
  const [go, caption] = button("go", "Book", { event: { name: "book", context } });
  const checks = [{ condition: { call: "required", args: { value: { path: "/name" } } }, message: "Give a name" }];
  const options = ["S", "M"].map((value) => ({ label: value, value }));
  const tabs = ["one", "two"].map((child) => ({ title: child, child }));
  await draw(
    stage,
    [
      column(...fields, "tabs", "more", "go"),
      bound("name", "TextField"),
      bound("agree", "CheckBox"),
      bound("size", "ChoicePicker", { options }),
      bound("seats", "Slider", { max: 10 }),
      bound("day", "DateTimeInput", { enableDate: true }),
      { id: "tabs", component: "Tabs", tabs },
      { id: "more", component: "Modal", trigger: "terms", content: "print" },
      ...["one", "two", "terms", "print"].map((id) => label(id, `The ${id}`)),
      { ...go, variant: "primary", checks },
      caption,
    ],
    { seats: 1, size: ["S"] },
  );
  await expect(page.getByRole("button", { name: "Book" })).toBeDisabled();
  await page.getByRole("textbox", { name: "name" }).pressSequentially("Ann");
  await page.getByRole("checkbox", { name: "agree" }).click();
  await page.getByRole("radio", { name: "M" }).click();
  await page.getByRole("slider").click();
  await page.getByRole("textbox", { name: "day" }).pressSequentially("2027-03-04");
  await page.getByRole("tab", { name: "two" }).click();
  await expect(page.getByText("The two")).toBeVisible();
  await page.getByRole("button", { name: "The terms" }).click();
  await expect(page.getByText("The print")).toBeVisible();
  await page.getByRole("button", { name: "Dismiss" }).click();
  await page.getByRole("button", { name: "Book" }).click();
  const { forwardedProps } = await stage.reply();
  const entered = { name: "Ann", agree: true, size: ["M"], seats: 5, day: "2027-03-04" };
  expect(forwardedProps.a2uiAction.userAction.context).toEqual(entered);
});

test("A2UI's 36 examples for 0.9 render", async ({ stage, page }) => {
  test.skip(noOutsideData);
  await stage.open();
  const run = await stage.say("Go");
  const text = () => page.getByLabel("Conversation").innerText();
  for (const [name, example] of outsideSet("a2ui/v0_9/examples")) {
    const before = await text();
    run.emit(activity(name, example.messages ?? example));
    await expect
      .poll(async () => (await text()).length, { message: name, intervals: [20] })
      .toBeGreaterThan(before.length);
  }
  run.finish();
  await stage.idle();
  expect([(await stage.probe()).errors, await text()]).toEqual([[], expect.not.stringContaining("could not be shown")]);
});

test("a sandbox streams into a WebView, calls the app, is edited in place, and reaches no network", async ({
  stage,
  page,
}) => {
  stage.tolerate = /Content Security Policy/;
  let requests = 0;
  const outside = await listen((_, res) => res.end(String(requests++)));
  await stage.open("sandbox");
  const run = await stage.say("Draw");
  run.emit(e.callStart("c", "generateSandboxedUi"), e.callDelta("c", '{"html":"<h1>Ti'));
  await expect(stage.frame.getByRole("heading")).toHaveText("Ti");
  const script = `fetch("${outside.url}").catch(async () => (out.value = await Websandbox.connection.remote.peek()))`;
  const rest = `des</h1><input aria-label=Name><output id=out></output>","jsExpressions":${JSON.stringify([script])}}`;
  run.finish(e.callDelta("c", rest), e.callEnd("c"));
  expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
  await expect(stage.frame.locator("output")).toHaveText("7");

  await stage.frame.getByRole("textbox").fill("Typed");
  expect(await edit(stage, { id: "ui-1", replace: [{ in: "html", find: "Tides", with: "Winds" }] })).toContain(
    "updated",
  );
  await expect(stage.frame.getByRole("heading")).toHaveText("Winds");
  await expect(stage.frame.getByRole("textbox")).toHaveValue("Typed");
  await expect(stage.frame.locator("output")).toBeInViewport();
  await page.reload();
  await expect(stage.frame.locator("h1, output")).toHaveText(["Winds", "7"]);
  outside.close();
  expect(requests).toBe(0);
});

test("an MCP App runs in a WebView, calls its tool, and speaks when it is pressed", async ({ stage }) => {
  stage.tolerate = /unsafe-eval/;
  await stage.open();
  await turn(stage, e.call("c", "get-time"));
  const time = stage.frame.locator("#server-time");
  await expect(time).toHaveText(/^\d{4}-/);
  const first = await time.innerText();
  await stage.frame.locator("#get-time-btn").click();
  await expect(time).not.toHaveText(first);
  await stage.frame.locator("#send-message-btn").click();
  expect((await stage.reply()).messages.at(-1).content).toBe("This is message text.");
});
