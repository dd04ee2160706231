import { readReport } from "../../src/protocol/fixtures/reports.ts";
import { e, expect, test } from "../stage.ts";
import { column, label, NAME } from "../surfaces.ts";
import { edit, turn } from "../turns.ts";

test.use({ runtimeOptions: { a2ui: true, openGenerativeUI: true } });

const surface = (...components) => ({ surfaceId: "s", components });
const GOOD = { card: { title: "Fine", tags: [] }, [NAME]: surface(label("root", "Fine")) };
const FAULTS = {
  "bad JSON": ["card", '{"title":', "Invalid arguments"],
  "a schema violation": ["card", { title: "A", tags: "a,b" }, "tags: Invalid input: expected array"],
  "an unknown component": [NAME, surface(column("x"), { id: "x", component: "Hologram" }), 'Hologram "x": component'],
  "no root": [NAME, surface(label("x", "Hi")), 'no component with the id "root"'],
  "a dangling child": [NAME, surface(column("gone")), '"root" has the child "gone"'],
  "no components": [NAME, surface(), 'no component with the id "root"'],
};
const shown = (page) => page.locator('[data-testid="card"] p, .vt-a2-surface, .vt-ui-failure, .vt-tool, .vt-assistant');

for (const [fault, [tool, args, told]] of Object.entries(FAULTS)) {
  test(`${fault} goes back to the model, whose repair takes its place`, async ({ stage, page }) => {
    await stage.open();
    (await stage.say("Go")).finish(e.call("a", tool, args));
    const repair = await stage.next();
    expect(repair.input.messages.at(-1).content).toContain(told);
    await expect(shown(page)).toHaveText(["That did not work. Trying again…"]);
    repair.finish(e.text("m", "Sorry"), e.call("b", tool, GOOD[tool]));
    expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
    await expect(shown(page)).toHaveText([/Fine/, "Sorry"]);
  });
}

test("after two more tries the turn ends, with one calm card that survives a reload", async ({ stage, page }) => {
  const bad = (id) => e.call(id, NAME, surface(column("gone")));
  await stage.open();
  (await stage.say("Go")).finish(bad("a"));
  await stage.reply(bad("b"));
  const saved = page.waitForResponse(/\/save$/);
  await stage.reply(bad("c"));
  await saved;
  await stage.idle();
  expect(stage.runs).toHaveLength(3);
  await page.reload();
  await expect(shown(page)).toHaveText(["This could not be shown."]);

  const { messages } = await turn(stage, e.call("d", NAME, GOOD[NAME]));
  expect(messages.at(-4).content).toContain("That was the last try");
  await expect(shown(page)).toHaveText(["This could not be shown.", "Fine"]);
});

test("a trailing comma, a null or a quoted list costs no try", async ({ stage, page }) => {
  stage.tolerate = /Repaired the arguments/;
  await stage.open();
  const { messages } = await turn(
    stage,
    e.call("a", "card", '{"title":"One,]","tags":["x",],}'),
    e.call("b", NAME, '{"surfaceId":"s","components":[{"id":"root","component":"Text","text":"Two",},]}'),
    e.call("d", NAME, { surfaceId: "t", components: JSON.stringify([label("root", "Quoted")]) }),
    e.call("c", "generateSandboxedUi", '{"html":"<p>Three","css":null,}'),
  );
  await expect(shown(page)).toHaveText(["One,]: x", "Two", "Quoted"]);
  await expect(stage.frame.locator("p")).toHaveText("Three");
  expect(JSON.parse(messages[1].toolCalls[0].function.arguments)).toEqual({ title: "One,]", tags: ["x"] });
});

test("HTML with a raw newline renders while it streams, and after a reload", async ({ stage, page }) => {
  const text = readReport("ui-raw-newline.txt");
  const splitIndex = text.indexOf(" one");
  stage.tolerate = /Repaired the arguments/;
  await stage.open();
  const run = await stage.say("Go");
  run.emit(e.callStart("a", "generateSandboxedUi"), e.callDelta("a", text.slice(0, splitIndex)));
  await expect(stage.frame.locator("h3, p")).toHaveText(["Plan", "Step"]);
  run.finish(e.callDelta("a", text.slice(splitIndex)), e.callEnd("a"));
  expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
  await expect(stage.frame.locator("h3, p")).toHaveText(["Plan", "Step one"]);
  await stage.idle();
  await page.reload();
  await expect(stage.frame.locator("h3, p")).toHaveText(["Plan", "Step one"]);
});

test("a component, a surface and an edit render from repaired arguments, also after a reload", async ({
  stage,
  page,
}) => {
  stage.tolerate = /Repaired the arguments/;
  await stage.open();
  await turn(
    stage,
    e.call("a", "card", readReport("args-stringified-array.txt")),
    e.call("b", NAME, "{'surfaceId':'s','components':[{'id':'root','component':'Text','text':'One\ntwo'}]}"),
  );
  await expect(shown(page)).toHaveText([/^Call back: home.+urgent$/, "One two"]);
  const result = await edit(stage, '{"id":"ui-1","set":[{"path":"/title","value":"Call\nagain"}]}');
  expect(result).toBe('{"id":"ui-1","status":"updated"}');
  await page.reload();
  await expect(shown(page)).toHaveText([/^Call\sagain: home.+urgent$/, "One two"]);
});

test("a tab that gets no frames still finishes its turn", async ({ stage, page }) => {
  await page.addInitScript(() => {
    window.requestAnimationFrame = () => 0;
  });
  await stage.open();
  const run = await stage.say("Go");
  run.finish(e.call("a", "card", GOOD.card), e.call("b", "generateSandboxedUi", { html: "<p>Hi" }));
  const results = (await stage.reply()).messages.filter(({ role }) => role === "tool");
  expect(results.map(({ content }) => JSON.parse(content).status)).toEqual(["rendered", "rendered"]);
});

test("with the chat unmounted the turn goes on, and nothing is called rendered", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  await page.click("#toggle");
  run.finish(e.call("a", "generateSandboxedUi", { html: "<p>Hi" }));
  const next = await stage.next();
  expect(next.input.messages.at(-1).content).toBe('{"id":"ui-1","status":"accepted"}');
  next.finish(e.call("b", "update_ui", { id: "ui-1", replace: [{ in: "html", find: "Hi", with: "Ho" }] }));
  expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-1","status":"accepted"}');
  await page.click("#toggle");
  await expect(stage.frame.locator("p")).toHaveText("Ho");
});
