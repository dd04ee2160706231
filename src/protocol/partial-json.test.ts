import * as fc from "fast-check";
import { expect, test } from "vitest";
import { PartialJson } from "./partial-json.ts";

test("strings, arrays and objects grow as their text does", () => {
  const json = new PartialJson();
  expect(json.read('{"ci')).toEqual({});
  expect(json.read('{"city":"Sha')).toEqual({ city: "Sha" });
  expect(json.read('{"city":"Shanghai","days":[{"n":1},{"')).toEqual({ city: "Shanghai", days: [{ n: 1 }, {}] });
});

test("finished values keep their identity, and the open path is new", () => {
  const json = new PartialJson();
  const first = json.read('{"rows":[{"n":1},{"n":');
  const second = json.read('{"rows":[{"n":1},{"n":2},');
  expect(second.rows[0]).toBe(first.rows[0]);
  expect(second.rows).not.toBe(first.rows);
});

test("a fault keeps the last good value, and another text starts afresh", () => {
  const json = new PartialJson();
  expect(json.read('{"a":1,oops')).toEqual({ a: 1 });
  expect(json.read('{"a":1,oops,"b":2}')).toEqual({ a: 1 });
  expect(json.read('{"c":"x')).toEqual({ c: "x" });
});

test("endless nesting stops at the depth limit", () => {
  expect(JSON.stringify(new PartialJson().read("[".repeat(100_000))).length).toBeLessThan(600);
});

test("any split ends at JSON.parse, and no value changes once it is handed out", async () => {
  const key = fc.oneof(fc.string({ unit: "binary", maxLength: 4 }), fc.constant("__proto__"));
  const document = fc.dictionary(key, fc.jsonValue({ stringUnit: "binary", maxDepth: 4 }));
  await fc.assert(
    fc.property(document, fc.integer({ min: 1, max: 9 }), (value, step) => {
      const text = JSON.stringify(value);
      const json = new PartialJson();
      const seen = [];
      for (let end = step; end < text.length; end += step) {
        const partial = json.read(text.slice(0, end));
        seen.push([partial, JSON.stringify(partial)]);
      }
      expect(JSON.stringify(json.read(text))).toBe(text);
      for (const [partial, was] of seen) expect(JSON.stringify(partial)).toBe(was);
    }),
    { seed: 1, numRuns: 200 },
  );
});
