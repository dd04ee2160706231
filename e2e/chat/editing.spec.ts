import { withOptions } from "../frames/generate.ts";
import { e, expect, test } from "../frames/mcp-probe.ts";
import { briefing, edit, turn, undo } from "../turns.ts";
import { CITIES, WEATHER, weatherServer } from "../weather.ts";

test.use({ mcp: { servers: { weather: weatherServer } } });

for (const [mode, { show, edit: change, scope, cards: selector }] of Object.entries(WEATHER)) {
  test(`"make Shanghai's red" changes that card of three, in ${mode}`, async ({ stage, page }) => {
    const cards = scope(page).locator(selector);
    const note = scope(page).getByLabel("Note").last();
    const red = () => cards.evaluateAll((all) => all.map((card) => getComputedStyle(card).color === "rgb(255, 0, 0)"));
    const mark = () => cards.evaluateAll((all) => all.map((card) => Object.assign(card, { marked: true })).length);
    async function expectSameCards(reds) {
      await expect.poll(red).toEqual(reds);
      expect(await cards.evaluateAll((all) => all.map(({ marked }) => marked))).toEqual([true, true, true]);
      await expect(note).toHaveValue("Umbrella");
    }

    await stage.open(withOptions({ a2ui: true, openGenerativeUI: true }));
    await turn(stage, show);
    expect(stage.runs[0].input.tools.map(({ name }) => name)).toContain("update_ui");
    await expect(cards).toContainText(CITIES);
    await note.fill("Umbrella");
    await mark();

    expect(JSON.parse(await edit(stage, change))).toMatchObject({ id: change.id, status: "updated" });
    await expectSameCards([false, true, false]);
    await expect(page.locator(".vt-edit")).toHaveText("UpdatedUndo");

    await page.reload();
    await expect.poll(red).toEqual([false, true, false]);
    await note.fill("Umbrella");
    await mark();
    await undo(page);
    await expectSameCards([false, false, false]);

    await page.reload();
    await expect(page.locator(".vt-edit")).toHaveText("Undone");
    await expect(cards).toContainText(CITIES);
    expect(await red()).toEqual([false, false, false]);
    const { input } = await stage.say("And now?");
    expect(briefing(input)).toMatchObject([{ id: change.id, editsThatTheUserUndid: [JSON.stringify(change)] }]);
    stage.runs.at(-1).finish();
  });
}

test("a component that throws is reported to the model, and its repair takes its place", async ({ stage, page }) => {
  stage.tolerate = /Boom/;
  const card = (id, title) => e.call(id, "card", { title, tags: [] });
  await stage.open();
  (await stage.say("Go")).finish(card("a", "One"), card("b", "boom"), card("c", "Three"));
  const repair = await stage.next();
  expect(repair.input.messages.filter(({ role }) => role === "tool").map(({ content }) => content)).toEqual([
    '{"id":"ui-1","status":"rendered"}',
    expect.stringMatching(/^Error: Its component threw: Boom/),
    '{"id":"ui-2","status":"rendered"}',
  ]);
  await expect(page.locator(".vt-ui-failure")).toHaveText("That did not work. Trying again…");

  repair.finish(card("d", "Two"));
  await stage.reply();
  for (const _ of ["live", "after a reload"]) {
    await expect(page.locator('[data-testid="card"] p, .vt-ui-failure, .vt-tool')).toHaveText([
      "One:",
      "Two:",
      "Three:",
    ]);
    await stage.idle();
    await page.reload();
  }
});

test("an edit that makes a component throw is taken back", async ({ stage, page }) => {
  stage.tolerate = /Boom/;
  await stage.open();
  await turn(stage, e.call("a", "card", { title: "One", tags: [] }));
  expect(await edit(stage, { id: "ui-1", set: [{ path: "/title", value: "boom" }] })).toMatch(
    /threw: Boom.*Nothing was changed/,
  );
  await expect(page.locator('[data-testid="card"] p, .vt-ui-failure')).toHaveText([
    "One:",
    "That change could not be made.",
  ]);
});
