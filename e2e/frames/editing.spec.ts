import { json } from "node:stream/consumers";
import { listen } from "../stage.ts";
import { button, column, draw, label, NAME, send } from "../surfaces.ts";
import { briefing, edit, turn, undo, update } from "../turns.ts";
import { WEATHER, weatherServer } from "../weather.ts";
import { withOptions } from "./generate.ts";
import { appIn, e, expect, test } from "./mcp-probe.ts";

const mcpCalls = [];
test.use({ mcp: { servers: { weather: () => weatherServer(mcpCalls) } } });

const MODES = withOptions({ a2ui: true, openGenerativeUI: true });
const card = (id, title) => e.call(id, "card", { title, tags: [] });
const retitle = (value, id = "ui-1") => ({ id, set: [{ path: "/title", value }] });
const updateTool = ({ tools }) => tools.find(({ name }) => name === "update_ui");
const field = (id, more) => ({ id, component: "TextField", label: id, value: { path: `/${id}` }, ...more });
const titles = (page) => page.locator('[data-testid="card"] p');

test("update_ui is offered from the first run, for the kinds of UI that are on, and then stays the same", async ({
  stage,
}) => {
  await stage.open();
  const forComponents = updateTool(await turn(stage, e.call("a", "add", { a: 1, b: 2 })));
  expect(Object.keys(forComponents.parameters.properties)).toEqual(["id", "set"]);
  expect(forComponents.description).not.toMatch(/A2UI|HTML/);

  await stage.open(MODES);
  const first = updateTool(await turn(stage, card("b", "One")));
  expect(Object.keys(first.parameters.properties)).toEqual(["id", "set", "components", "replace"]);
  expect(updateTool(await turn(stage, WEATHER["sandboxed HTML"].show))).toEqual(first);
});

test("editing can be turned off", async ({ stage }) => {
  await stage.open(withOptions({ editing: false }));
  expect(updateTool(await turn(stage, card("a", "One")))).toBeUndefined();
  expect(await edit(stage, retitle("Two"))).toContain('no editable UI "ui-1"');
});

test("a bad edit changes nothing, and names its fault", async ({ stage, page }) => {
  await stage.open();
  await turn(stage, card("a", "One"));
  const set = (...more) => ({ id: "ui-1", set: [{ path: "/title", value: "Two" }, ...more] });
  expect(await edit(stage, set({ path: "/tags", value: "a,b" }))).toContain("tags: Invalid input: expected array");
  expect(await edit(stage, set({ path: "/tags/3", value: "x" }))).toContain('set.1: Cannot add "/tags/3"');
  expect(await edit(stage, set({ value: 1 }))).toContain("set.1 must be");
  expect(await edit(stage, { id: "ui-1", set: [{ path: "/colour", value: "red" }] })).toContain(
    "nothing that card takes",
  );
  expect(await edit(stage, { id: "ui-1", components: [{ id: "x" }] })).toContain("ui-1 is changed with `set`");
  expect(await edit(stage, retitle("Two", "ui-9"))).toContain('The conversation has: ui-1 (card {"title":"One"');
  await expect(titles(page)).toHaveText("One:");
});

test("edits in one reply build on each other, and are undone from the last", async ({ stage, page }) => {
  await stage.open();
  await turn(stage, card("a", "One"));
  const tag = (value) => update({ id: "ui-1", set: [{ path: "/tags/-", value }] });
  await turn(stage, tag("x"), tag("y"));
  await expect(titles(page)).toHaveText("One: x+y");
  await expect(page.locator(".vt-edit")).toHaveText(["Updated", "UpdatedUndo"]);
  await undo(page);
  await expect(titles(page)).toHaveText("One: x");
  await expect(page.locator(".vt-edit")).toHaveText(["UpdatedUndo", "Undone"]);
});

test("the chip scrolls to its UI", async ({ stage, page }) => {
  await stage.open();
  await turn(stage, card("a", "One"), e.text("long", "Line\n\n".repeat(80)));
  await edit(stage, retitle("Two"));
  await expect(titles(page)).not.toBeInViewport();
  await page.getByRole("button", { name: "Updated" }).click();
  await expect(titles(page)).toBeInViewport();
});

test("tools that opt in are redrawn, and not run again", async ({ stage, page }) => {
  await stage.open("editable");
  const input = await turn(
    stage,
    e.call("a", "add", { a: 1, b: 2 }),
    e.call("l", "list", { items: [1] }),
    e.result("l", "ok"),
  );
  expect(briefing(input)).toEqual([
    { id: "ui-1", shows: 'add {"a":1,"b":2}' },
    { id: "ui-2", shows: 'list {"items":[1]}' },
  ]);
  await edit(stage, { id: "ui-1", set: [{ path: "/a", value: 5 }] });
  await edit(stage, { id: "ui-2", set: [{ path: "/items/-", value: 2 }] });
  await expect(page.getByTestId("list")).toHaveText("complete ok [1,2] at 0");
  expect((await stage.probe()).handled).toEqual(["1+2"]);
});

test("editing needs no runtime", async ({ stage, page }) => {
  const replies = [card("a", "One"), [], update(retitle("Two")), []];
  const agent = await listen(async (req, res) => {
    const cors = { "access-control-allow-origin": "*", "access-control-allow-headers": "*" };
    res.writeHead(200, { ...cors, "content-type": "text/event-stream" });
    res.end(req.method === "POST" && (await json(req)) ? e.sse(e.run(replies.shift())) : "");
  });
  await stage.open(withOptions({ runtimeUrl: "", agentUrl: agent.url }));
  for (const title of ["One:", "Two:"]) {
    await stage.input.fill("Go");
    await stage.input.press("Enter");
    await expect(titles(page)).toHaveText(title);
    await stage.idle();
  }
  agent.close();
});

test("drawing on a surface again updates it, keeps what was typed, and can be undone", async ({ stage, page }) => {
  await stage.open(MODES);
  const form = (title) => ({
    surfaceId: "s",
    components: [column("t", "name"), label("t", title), field("name")],
    data: { name: "" },
  });
  await turn(stage, e.call("a", NAME, form("Before")));
  await page.getByLabel("name").fill("Ann");
  expect((await turn(stage, e.call("b", NAME, form("After")))).result).toBe('{"id":"ui-1","status":"updated"}');
  await expect(page.locator(".vt-a2-surface")).toContainText(["After"]);
  await expect(page.getByLabel("name")).toHaveValue("Ann");
  await undo(page);
  await expect(page.locator(".vt-a2-surface")).toContainText(["Before"]);

  await edit(stage, { id: "ui-1", set: [{ path: "/name", value: "" }] });
  await expect(page.getByLabel("name")).toHaveValue("");
  await undo(page);
  await expect(page.getByLabel("name")).toHaveValue("Ann");
});

test("a page surface from an agent's own activity is edited by its components, whole or not at all", async ({
  stage,
  page,
}) => {
  await stage.open(`board&${MODES}`);
  await send(stage, [column("t"), label("t", "Before")], "board");
  const surface = page.locator("nav .vt-a2-surface");
  expect(await edit(stage, { id: "ui-1", components: [label("t", "Half"), column("t", "gone")] })).toContain(
    'child "gone"',
  );
  await expect(surface).toHaveText("Before");
  await edit(stage, { id: "ui-1", components: [label("u", "After"), column("t", "u")] });
  await page.reload();
  await expect(surface).toHaveText("BeforeAfter");
});

test("the model sees what was entered in a form, but no password", async ({ stage, page }) => {
  await stage.open(MODES);
  const free = { id: "free", component: "TextField", label: "free" };
  await draw(stage, [
    column("name", "pin", "free", "go"),
    field("name"),
    field("pin", { variant: "obscured" }),
    free,
    ...button("go", "Go", { event: { name: "go" } }),
  ]);
  for (const name of ["name", "pin", "free"]) await page.getByLabel(name).fill(`my ${name}`);
  const input = await turn(stage, update({ id: "ui-1", components: [field("pin")] }));
  expect(briefing(input)[0].enteredByUser).toEqual({ "/name": "my name", free: "my free" });
  expect(JSON.stringify(stage.runs.map((run) => run.input))).not.toContain("my pin");
});

test("an MCP App is edited only if its tool is read-only, and neither reload nor undo calls that", async ({
  stage,
  page,
}) => {
  const { show, edit: change } = WEATHER["an MCP App"];
  await stage.open();
  await turn(stage, e.call("s", "subscribe", { cities: [] }));
  expect(await edit(stage, change)).toContain("The conversation has: none");
  await turn(stage, show);
  mcpCalls.length = 0;
  expect(await edit(stage, { id: "ui-1", set: [{ path: "/cities", value: 1 }] })).toMatch(/^Error: .*cities/);
  expect(await edit(stage, change)).toBe('{"id":"ui-1","status":"updated","result":"Mild."}');
  await page.reload();
  await expect(appIn(page).getByText("Shanghai")).toHaveCSS("color", "rgb(255, 0, 0)");
  await undo(page);
  await expect(appIn(page).getByText("Shanghai")).not.toHaveCSS("color", "rgb(255, 0, 0)");
  expect(mcpCalls).toEqual(["weather"]);
});
