import { noOutsideData, outsideSet } from "../../src/protocol/fixtures/outside-data.ts";
import { e, expect, test } from "../stage.ts";
import { activity, button, column, draw, label, NAME } from "../surfaces.ts";

test.use({ runtimeOptions: { a2ui: true } });

for (const [version, count] of [
  ["v0_9", 36],
  ["v0_8", 30],
]) {
  test(`A2UI's ${count} examples for ${version} render`, async ({ stage, page }) => {
    test.skip(noOutsideData);
    const examples = outsideSet(`a2ui/${version}/examples`);
    expect(examples).toHaveLength(count);
    await stage.open();
    const run = await stage.say("Go");
    for (const [name, example] of examples) {
      const messages = example.messages ?? example;
      const [id] = JSON.stringify(messages).match(/(?<="surfaceId":")[^"]+/);
      run.emit(activity(name, messages));
      const surface = page.locator(`[data-surface="${id}"]`);
      await expect.poll(() => surface.innerText(), { message: name, intervals: [20] }).toMatch(/\w/);
    }
    run.finish();
    await expect(page.locator(".vt-send")).toHaveAccessibleName("Send");
    await expect(page.locator(".vt-a2-broken")).toHaveCount(0);
    expect((await stage.probe()).errors).toEqual([]);
  });
}

test("components and rows appear as they stream, and are there after a reload", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const texts = page.locator(".vt-a2-text");
  const components = [
    column("title", "list"),
    label("title", "Tides"),
    { id: "list", component: "List", children: { componentId: "row", path: "/rows" } },
    label("row", { path: "name" }),
  ];
  const args = JSON.stringify({ surfaceId: "s", components, data: { rows: [{ name: "High" }, { name: "Low" }] } });
  const [first, second, third] = args.split(/(?=\{"id":"list"|\{"name":"Low")/);
  run.emit(e.callStart("c", NAME), e.callDelta("c", first));
  await expect(texts).toHaveText(["Tides"]);
  run.emit(e.callDelta("c", second));
  await expect(texts).toHaveText(["Tides", "High"]);
  run.finish(e.callDelta("c", third), e.callEnd("c"));
  await expect(texts).toHaveText(["Tides", "High", "Low"]);
  await page.reload();
  await expect(texts).toHaveText(["Tides", "High", "Low"]);
});

test("a cumulative snapshot keeps what was typed, and a click sends it to the agent", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const value = { path: "/name" };
  const components = [
    column("name", "echo", "go"),
    { id: "name", component: "TextField", label: "Name", value },
    label("echo", { call: "formatString", args: { value: `\${/greeting} \${/name}` } }),
    ...button("go", "Sign up", { event: { name: "signup", context: { who: value } } }),
  ];
  const message = (kind, body) => ({ version: "v0.9", [kind]: { surfaceId: "s", ...body } });
  const messages = [
    message("createSurface", { catalogId: "https://a2ui.org/specification/v0_9/basic_catalog.json" }),
    message("updateComponents", { components }),
    message("updateDataModel", { value: { name: "", greeting: "Hi" } }),
  ];
  run.emit(activity("a", messages));
  await page.getByLabel("Name").pressSequentially("Ann");
  run.finish(activity("a", [...messages, message("updateDataModel", { path: "/greeting", value: "Hello" })]));
  await expect(page.locator(".vt-a2-surface")).toContainText("Hello Ann");
  await expect(page.getByLabel("Name")).toBeFocused();
  await page.getByRole("button", { name: "Sign up" }).click();
  const { forwardedProps } = await stage.reply();
  expect(forwardedProps.a2uiAction.userAction).toMatchObject({
    name: "signup",
    surfaceId: "s",
    context: { who: "Ann" },
  });
});

test("the app's own component gets its props, context, children and action", async ({ stage, page }) => {
  await stage.open("panel");
  const close = { event: { name: "closed" } };
  const panel = { id: "root", component: "Panel", title: { path: "/title" }, children: ["inside"], close };
  const { tools } = await draw(stage, [panel, label("inside", "Within")], { title: "Inbox" });
  expect(tools.find(({ name }) => name === NAME).description).toMatch(/Panel .*title.*A titled box/);
  await expect(page.getByTestId("panel")).toContainText("Within");
  await page.getByRole("button", { name: "Close Inbox at Acme" }).click();
  expect((await stage.reply()).forwardedProps.a2uiAction.userAction.name).toBe("closed");
});

test("a surface with a place in the page shows there alone, and the model is told", async ({ stage, page }) => {
  await stage.open("board");
  await expect(page.locator("nav .vt-a2")).toBeAttached();
  const { context } = await draw(stage, [label("root", "Pinned")], {}, "board");
  expect(context).toContainEqual({ description: expect.stringContaining('"board"'), value: "Above the chat" });
  await expect(page.locator("nav .vt-a2-surface")).toHaveText("Pinned");
  await expect(page.locator(".vt-a2-surface")).toHaveCount(1);
});
