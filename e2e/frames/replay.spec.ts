import * as fc from "fast-check";
import { column, label } from "../surfaces.ts";
import { turn, undo, update } from "../turns.ts";
import { WEATHER, weatherServer } from "../weather.ts";
import { withOptions } from "./generate.ts";
import { e, expect, test } from "./mcp-probe.ts";

test.use({ mcp: { servers: { weather: weatherServer } } });

const word = fc.constantFrom("red", "teal", "Oslo", "Rome");
const index = fc.nat(3);
const set = (id, assignment) => fc.array(assignment, { minLength: 1, maxLength: 2 }).map((set) => ({ id, set }));
const city = fc.oneof(
  fc.record({ path: index.map((i) => `/cities/${i}/color`), value: word }, { requiredKeys: ["path"] }),
  fc.record({ path: index.map((i) => `/cities/${i}`), value: fc.record({ name: word }) }, { requiredKeys: ["path"] }),
);

const PIECES = [
  "<p>",
  "</p>",
  "<b>",
  "</b>",
  '<i id="x">',
  "<ul><li>",
  "<input>",
  "<table><td>",
  " ",
  "text",
  "<!-- -->",
];
const ANCHORS = ["Beijing", "Shanghai", "Guangzhou", "<input aria"];
const markup = fc.array(fc.constantFrom(...PIECES), { maxLength: 4 }).map((pieces) => pieces.join(""));
const replacement = fc.oneof(
  fc.tuple(fc.constantFrom(...ANCHORS), markup).map(([find, added]) => ({ in: "html", find, with: added + find })),
  fc.tuple(fc.constantFrom(...PIECES), markup).map(([find, text]) => ({ in: "html", find, with: text })),
);

// Many of these are refused, which must leave no trace either.
const step = fc.oneof(
  set(
    "ui-1",
    fc.record(
      { path: fc.constantFrom("/title", "/color", "/tags/-", "/tags/0"), value: word },
      { requiredKeys: ["path"] },
    ),
  ),
  set("ui-2", city),
  fc.tuple(word, fc.subarray(["list", "note", "extra", "gone"])).map(([text, children]) => ({
    id: "ui-2",
    components: [column(...children), label("extra", text)],
  })),
  {
    weight: 3,
    arbitrary: fc.array(replacement, { minLength: 1, maxLength: 2 }).map((replace) => ({ id: "ui-3", replace })),
  },
  set("ui-4", fc.record({ path: fc.nat(2).map((i) => `/cities/${i}/color`), value: word }, { requiredKeys: ["path"] })),
  { weight: 3, arbitrary: fc.nat() },
);

/** A tree as a person sees it: text that is split is joined, and ids that are counted out are left out. */
function picture(root) {
  const copy = root.cloneNode(true);
  for (const element of copy.querySelectorAll("*")) {
    const attributes = [...element.attributes].map(({ name, value }) => [name, value]).sort();
    for (const [name] of attributes) element.removeAttribute(name);
    for (const [name, value] of attributes) if (value && !/vt-a2ui-\d/.test(value)) element.setAttribute(name, value);
  }
  return copy.innerHTML;
}

async function screen(page) {
  const frames = await page.locator("iframe").all();
  const parts = await page.locator('[data-testid="card"], .vt-a2-surface, .vt-edit, .vt-ui-failure').all();
  const bodies = frames.map((frame) => frame.contentFrame().locator("iframe").contentFrame().locator("body"));
  return Promise.all([...parts, ...bodies].map((part) => part.evaluate(picture)));
}

const sequences = await fc.sample(fc.array(step, { minLength: 24, maxLength: 24 }), {
  seed: 6,
  numRuns: Number(process.env.RUNS ?? 4),
});

for (const [number, steps] of sequences.entries()) {
  test(`random edits and undos look the same live as replayed (${number + 1})`, async ({ stage, page }) => {
    test.slow();
    await stage.open(withOptions({ a2ui: true, openGenerativeUI: true }));
    await turn(stage, e.call("a", "card", { title: "One", tags: [] }));
    for (const [i, { show }] of Object.values(WEATHER).slice(1).entries())
      await turn(stage, JSON.parse(JSON.stringify(show).replace(/"(of-)?c"/g, `"$1show-${i}"`)));

    for (const next of steps) {
      const undos = page.getByRole("button", { name: "Undo", exact: true });
      if (typeof next !== "number") await turn(stage, update(next));
      else if (await undos.count()) await undo(page, next % (await undos.count()));
    }
    await turn(stage, e.call("z", "add", { a: 1, b: 1 }));
    const live = await screen(page);
    expect(await page.locator(".vt-edit").count()).toBeGreaterThan(3);
    await page.reload();
    await expect.poll(() => screen(page)).toEqual(live);
  });
}
