import { e, expect, test } from "../stage.ts";
import { generate, NAME, withOptions } from "./generate.ts";

test.use({ runtimeOptions: { openGenerativeUI: true } });

const heightOf = (page) => page.locator(".vt-iframe").evaluate((frame) => frame.offsetHeight);

test("arguments work in any order, with nulls, and scripts wait for all that they need", async ({ stage }) => {
  stage.tolerate = /Repaired the arguments/;
  await stage.open();
  const run = await stage.say("Go");
  const jsExpressions = ["await new Promise((go) => setTimeout(go, 50)); log('b')", "const last = 'c'", "log(last)"];
  run.emit(
    e.callStart("c", NAME),
    e.callDelta("c", JSON.stringify({ jsExpressions, html: "<p>", placeholderMessages: null }).slice(0, -1)),
  );
  await expect(stage.frame.locator("p")).toBeAttached();
  const jsFunctions =
    "function log(text) { document.querySelector('p').append(text) } addEventListener('DOMContentLoaded', () => log('a'))";
  run.finish(e.callDelta("c", `,${JSON.stringify({ jsFunctions, css: "p{margin:7px}" }).slice(1)}`), e.callEnd("c"));
  await expect(stage.frame.locator("p")).toHaveText("abc");
  await expect(stage.frame.locator("p")).toHaveCSS("margin", "7px");
});

test("the height follows the content, up and down, long after the call", async ({ stage, page }) => {
  await stage.open();
  const html = `<div style="height:100px" onclick="this.style.height = this.offsetHeight > 100 ? '50px' : '400px'"></div>`;
  await generate(stage, { initialHeight: 700, html });
  for (const height of [100, 400, 50]) {
    await expect.poll(() => heightOf(page)).toBe(height + 32);
    await stage.frame.locator("div").click({ position: { x: 5, y: 5 } });
  }
});

test("content that is as tall as its viewport does not grow for ever", async ({ stage, page }) => {
  await stage.open();
  await generate(stage, { html: '<div style="height:100vh">Tall</div>' });
  await expect(stage.frame.getByText("Tall")).toBeVisible();
  const resizes = await page.locator(".vt-iframe").evaluate(
    (frame) =>
      new Promise((resolve) => {
        let count = 0;
        new ResizeObserver(() => count++).observe(frame);
        setTimeout(() => resolve(count), 1000);
      }),
  );
  expect(resizes).toBeLessThan(8);
});

test("the page's theme reaches the frame, and follows it", async ({ stage, page }) => {
  await stage.open();
  await generate(stage, { html: '<p style="color:var(--vitrine-accent)">Tide</p>' });
  await expect(stage.frame.locator("html")).toHaveCSS("color-scheme", "light");
  await page.evaluate(() =>
    Object.assign(document.body, { className: "dark", style: "--vitrine-accent: rgb(1, 2, 3)" }),
  );
  await expect(stage.frame.locator("html")).toHaveCSS("color-scheme", "dark");
  await expect(stage.frame.locator("html")).toHaveCSS("background-color", "rgb(18, 18, 18)");
  await expect(stage.frame.locator("p")).toHaveCSS("color", "rgb(1, 2, 3)");
});

test("a stopped call keeps its HTML, says so, and runs no half-written script", async ({ stage, page }) => {
  await stage.open();
  (await stage.say("Go")).emit(
    e.callStart("c", NAME),
    e.callDelta("c", '{"html":"<p>So far</p>","jsFunctions":"document.body.remove();'),
  );
  await expect(stage.frame.getByText("So far")).toBeVisible();
  await page.getByRole("button", { name: "Stop" }).click();
  for (const reload of [false, true]) {
    if (reload) await page.reload();
    await expect(page.getByText("stopped before it was finished")).toBeVisible();
    await expect(stage.frame.getByText("So far")).toBeVisible();
  }
});

test("an empty or oversized UI is refused, and a script that throws is reported", async ({ stage, page }) => {
  stage.tolerate = /missing is not defined/;
  await stage.open(withOptions({ openGenerativeUI: { maxSize: 100 } }));
  expect((await generate(stage, { css: "p{}" }, "a")).messages.at(-1).error).toContain("nothing to show");
  expect((await generate(stage, { html: "x".repeat(101) }, "b")).messages.at(-1).error).toContain("maxSize");
  await generate(stage, { html: "<p>", jsExpressions: ["missing()"] }, "c");
  await expect(page.locator(".vt-ui-failure")).toHaveText(Array(3).fill("This could not be shown."));
  expect((await stage.probe()).errors.at(-1)).toBe("render_failed");
});

test("a function that ran on load is answered from its record ever after, and a click runs it", async ({
  stage,
  page,
}) => {
  await stage.open("sandbox");
  const jsFunctions = `const { remote } = Websandbox.connection;
    const show = (answer) => answer.then(JSON.stringify, ({ message }) => message).then((text) => document.body.append(Object.assign(document.createElement("p"), { textContent: text })));`;
  const jsExpressions = [
    "await show(remote.book({ seats: 2 }))",
    "await show(remote.book({ seats: 'x' }))",
    "await show(remote.nope())",
    "await show(remote.peek())",
  ];
  await generate(stage, {
    html: '<button onclick="show(remote.book({ seats: 2 }))">Book</button>',
    jsFunctions,
    jsExpressions,
  });
  const shown = ['{"booked":2}', /Invalid arguments: seats/, /no function "nope"/, "7"];
  await expect(stage.frame.locator("p")).toHaveText(shown);
  expect((await stage.probe()).handled).toEqual(["book", "peek"]);

  await page.click("#toggle");
  await page.click("#toggle");
  await expect(stage.frame.locator("p")).toHaveText(shown);
  expect((await stage.probe()).handled).toEqual(["book", "peek", "peek"]);

  // The agent never sees the record, and its snapshot does not drop it.
  const run = await stage.say("More");
  expect(JSON.stringify(run.input)).not.toContain("booked");
  run.finish(e.snapshot(...run.input.messages, { id: "plan", role: "activity", activityType: "plan", content: {} }));
  await stage.idle();
  await page.reload();
  await expect(stage.frame.locator("p")).toHaveText(shown);
  expect((await stage.probe()).handled).toEqual(["peek"]);
  await stage.frame.getByRole("button").click();
  await expect.poll(async () => (await stage.probe()).handled).toEqual(["peek", "book"]);
});

test("a library is in the frame before the HTML, and the model is told of it and of the functions", async ({
  stage,
}) => {
  await stage.open("sandbox");
  const { tools } = await generate(stage, { html: "<script>document.write(Tide.next())</script>" });
  await expect(stage.frame.getByText("High at nine")).toBeVisible();
  expect(tools.find(({ name }) => name === NAME).description).toMatch(
    /Tide: Tide tables.*book: Books seats\. args: .*"seats"/s,
  );
});

test("a clicked link is offered outside the frame, unless it is a script", async ({ stage, page }) => {
  await stage.open();
  await generate(stage, {
    html: '<a href="https://example.com/a">Good</a> <a href="javascript:document.body.remove()">Bad</a>',
  });
  await stage.frame.getByText("Good").click();
  await expect(page.getByRole("link")).toHaveAttribute("href", "https://example.com/a");
  await stage.frame.getByText("Bad").click();
  await expect(page.getByRole("link")).toHaveCount(0);
  await expect(stage.frame.getByText("Good")).toBeVisible();
});

test.describe("with the mode off", () => {
  test.use({ runtimeOptions: {} });

  test("nothing of it loads or is offered, until another server's activity needs it; that shows once", async ({
    stage,
    page,
  }) => {
    await stage.open();
    const run = await stage.say("Go");
    expect([JSON.stringify(run.input.tools), stage.requests.join()].join()).not.toMatch(/sandbox|mcp/i);
    const activity = { messageId: "c-activity", activityType: "open-generative-ui" };
    const add = (path, value) => ({ type: "ACTIVITY_DELTA", ...activity, patch: [{ op: "add", path, value }] });
    run.emit(
      { type: "ACTIVITY_SNAPSHOT", ...activity, content: { generating: true } },
      e.callStart("c", NAME),
      add("/html", ["<p>Ti"]),
    );
    await expect(stage.frame.locator("p")).toHaveText("Ti");
    run.emit(
      add("/html/-", "de"),
      add("/htmlComplete", true),
      add("/jsExpressions", ["document.querySelector('p').append('s')"]),
      add("/generating", false),
    );
    run.finish(e.callDelta("c", '{"html":"<p>Tide"}'), e.callEnd("c"), e.result("c", "UI generated"));
    await expect(stage.frame.locator("p")).toHaveText("Tides");
    await stage.idle();
    await expect(page.locator("iframe, .vt-tool")).toHaveCount(1);
  });
});
