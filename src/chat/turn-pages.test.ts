import * as fc from "fast-check";
import { expect, test } from "vitest";
import { pager } from "./turn-pages.ts";

const pageOfEach = (pages) => new Map([...pages].flatMap(([page, turns]) => turns.map(({ key }) => [key, page])));

test("pages keep the turns' order, and no turn moves as others are added at either end or cut off", async () => {
  const change = fc.record({ before: fc.nat(30), after: fc.nat(30), cut: fc.nat(5) });
  const property = fc.property(fc.array(change, { maxLength: 12 }), (changes) => {
    const group = pager();
    let [turns, known, count] = [[], new Map(), 0];
    const fresh = (length) => Array.from({ length }, () => ({ key: `t${count++}`, ids: [] }));
    for (const { before, after, cut } of changes) {
      turns = [...fresh(before), ...turns.slice(0, turns.length - cut), ...fresh(after)];
      const pages = group(turns);
      expect([...pages.values()].flat()).toEqual(turns);
      expect(Math.max(0, ...[...pages.values()].map(({ length }) => length))).toBeLessThanOrEqual(12);
      for (const [key, page] of pageOfEach(pages)) expect(page).toBe(known.get(key) ?? page);
      known = pageOfEach(pages);
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("turns that an agent's snapshot has reordered are still drawn in its order", () => {
  const group = pager();
  const turns = Array.from({ length: 30 }, (_, i) => ({ key: `t${i}`, ids: [] }));
  group(turns);
  const shuffled = turns.map((_, i) => turns[(i * 7) % 30]);
  expect([...group(shuffled).values()].flat()).toEqual(shuffled);
});
