import { A2UIMiddleware } from "@ag-ui/a2ui-middleware";
import { AbstractAgent } from "@ag-ui/client";
import { from } from "rxjs";
import { e, expect, test } from "../stage.ts";
import { button, column, draw, label, NAME, send } from "../surfaces.ts";
import { briefing } from "../turns.ts";

const ON = `options=${JSON.stringify({ a2ui: true })}`;

test.describe("AG-UI's own A2UI middleware", () => {
  const inputs = [];
  const components = [column("pick"), ...button("pick", "Pick", { event: { name: "picked", context: { n: 7 } } })];
  class Inner extends AbstractAgent {
    run(input) {
      const events = inputs.push(input) > 1 ? e.text("m", "Noted") : e.call("c", NAME, { surfaceId: "s", components });
      return from(e.run(events));
    }
  }
  const agent = new Inner().use(new A2UIMiddleware({ injectA2UITool: true }));
  test.use({ runtimeOptions: { agents: { default: agent } } });

  test("is drawn once, and a click gets back to its agent", async ({ stage, page }) => {
    await stage.open();
    await stage.input.fill("Go");
    await stage.input.press("Enter");
    await page.getByRole("button", { name: "Pick" }).click();
    await expect(page.locator(".vt-assistant").last()).toHaveText("Noted");
    await expect(page.locator(".vt-a2-surface")).toHaveCount(1);
    expect(inputs.at(-1).messages.at(-1)).toMatchObject({ role: "tool", content: expect.stringMatching(/picked.*7/) });
  });
});

test("a theme's Chart replaces ours, and gets bound props", async ({ stage, page }) => {
  await stage.open("theme");
  await draw(stage, [{ id: "root", component: "Chart", data: { path: "/chartData" }, zoomable: true }], {
    chartData: [3, 5],
  });
  await expect(page.locator("figure[data-zoomable=true]")).toHaveText("3 5");
});

test("calls that share an id each keep their surface, after a reload too", async ({ stage, page }) => {
  await stage.open(ON);
  for (const name of ["One", "Two"]) {
    (await stage.say("Go")).finish(e.call("c", NAME, { surfaceId: name, components: [label("root", name)] }, name));
    await stage.reply();
    await stage.idle();
  }
  await expect(page.locator(".vt-a2-surface")).toHaveText(["One", "Two"]);
  await page.reload();
  await expect(page.locator(".vt-a2-surface")).toHaveText(["One", "Two"]);
});

test("a fault in an agent's own surface is named to the person and the model, and the rest renders", async ({
  stage,
  page,
}) => {
  await stage.open(ON);
  await send(stage, [
    column("bad", "good"),
    { id: "bad", component: "Slider", value: 1, max: "ten" },
    label("good", "Fine"),
  ]);
  await expect(page.locator(".vt-a2-text")).toHaveText("Fine");
  await expect(page.locator(".vt-a2-broken").last()).toContainText("max");
  const run = await stage.say("Why?");
  expect(briefing(run.input)[0].errors).toEqual([expect.stringMatching(/bad.*max/)]);
  run.finish();
});

test("cycles, script addresses, markup and a slow pattern do no harm", async ({ stage, page }) => {
  await stage.open(ON);
  const script = "javascript:void(window.harmed=true)";
  const slow = { call: "regex", args: { value: `${"a".repeat(5000)}!`, pattern: "^(a+)+$" } };
  await send(stage, [
    column("loop", "open", "words", "picture", "slow"),
    { id: "loop", component: "Card", child: "root" },
    ...button("open", "Open", { functionCall: { call: "openUrl", args: { url: script } } }),
    label("words", `**Bold** <img src=x onerror="window.harmed = true"> [link](${script})`),
    { id: "picture", component: "Image", url: script },
    { id: "slow", component: "CheckBox", label: "Differs", value: { call: "not", args: { value: slow } } },
  ]);
  const surface = page.locator(".vt-a2-surface");
  await expect(surface.locator("strong")).toHaveText("Bold");
  await expect(surface.getByLabel("Differs")).toBeChecked();
  await page.getByRole("button", { name: "Open" }).click();
  await expect(surface.locator("img, a[href]")).toHaveCount(0);
  expect(page.context().pages()).toHaveLength(1);
  expect(await page.evaluate(() => window.harmed)).toBeUndefined();
});

test("tabs, a modal and an accordion open what they hold", async ({ stage, page }) => {
  await stage.open(ON);
  await draw(stage, [
    column("tabs", "modal", "more"),
    { id: "tabs", component: "Tabs", tabs: ["one", "two"].map((child) => ({ title: child, child })) },
    { id: "modal", component: "Modal", trigger: "show", content: "three" },
    { id: "more", component: "Accordion", items: [{ title: "More", child: "four" }] },
    ...button("show", "Show", { event: { name: "shown" } }),
    ...["one", "two", "three", "four"].map((id) => label(id, `Page ${id}`)),
  ]);
  await page.getByRole("tab", { name: "one" }).press("ArrowRight");
  await expect(page.getByRole("tabpanel")).toHaveText("Page two");
  await page.getByText("More").click();
  await expect(page.getByText("Page four")).toBeVisible();
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByRole("dialog")).toContainText("Page three");
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toHaveCount(0);
});

test("the extended catalog draws its data, and a chart's values show on hover", async ({ stage, page }) => {
  await stage.open(ON);
  const data = [
    { q: "Q1", a: 30, b: 12 },
    { q: "Q2", a: 4200, b: -900 },
    { q: "Q3", a: 2500, b: 1800 },
  ];
  const series = [
    { key: "a", label: "Sold" },
    { key: "b", label: "Net" },
  ];
  const parts = [
    ...["bar", "line", "pie"].map((type) => ({ component: "Chart", type, title: type, data, x: "q", series })),
    { component: "Badge", text: "Live", tone: "success" },
    { component: "Progress", label: "Upload", value: 40 },
    { component: "Alert", title: "Late", text: "Held at customs", tone: "warning" },
    {
      component: "KeyValue",
      items: [
        { label: "Order", value: "A-1" },
        { label: "Total", value: 18 },
      ],
    },
    { component: "Timeline", items: [{ title: "Packed", time: "9:00", text: "In Oslo" }, { title: "Sent" }] },
    { component: "Code", code: "const a = `b`;", language: "ts" },
    { component: "Text", text: "Tinted", color: { path: "/color" } },
  ].map((part, index) => ({ id: `p${index}`, ...part }));
  await draw(stage, [column(...parts.map(({ id }) => id)), ...parts], { color: "rgb(200, 0, 90)" });
  const surface = page.locator(".vt-a2-surface");
  for (const words of ["Live", "Upload", "Held at customs", "A-1", "In Oslo", "const a = `b`;"])
    await expect(surface).toContainText(words);
  await expect(surface.getByText("Tinted")).toHaveCSS("color", "rgb(200, 0, 90)");
  await expect(page.locator(".vt-a2-chart")).toHaveCount(3);
  await page.locator(".vt-a2-chart").first().hover();
  await expect(page.getByRole("tooltip", { name: "Q2 Sold 4,200 Net -900" }).first()).toHaveCSS("opacity", "1");
});
