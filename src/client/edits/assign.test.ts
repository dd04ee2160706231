import * as fc from "fast-check";
import { expect, test } from "vitest";
import { assign } from "./assign.ts";

test.each([
  [
    { path: "/list/0", value: 9 },
    { list: [9, 2], gap: null },
  ],
  [
    { path: "list/-", value: 3 },
    { list: [1, 2, 3], gap: null },
  ],
  [{ path: "/list/0" }, { list: [2], gap: null }],
  [{ path: "/gap" }, { list: [1, 2] }],
  [{ path: "/never/there" }, { list: [1, 2], gap: null }],
  [
    { path: "/gap/a~1b/0", value: 1 },
    { list: [1, 2], gap: { "a/b": [1] } },
  ],
  [{ path: "/", value: { all: 1 } }, { all: 1 }],
])("%j", (assignment, after) => {
  expect(assign({ list: [1, 2], gap: null }, [assignment])).toEqual(after);
});

test("no assignment changes its input or a prototype", async () => {
  const path = fc
    .array(fc.constantFrom("a", "0", "-", "length", "__proto__", "constructor"))
    .map((keys) => `/${keys.join("/")}`);
  const set = fc.array(fc.record({ path, value: fc.jsonValue({ maxDepth: 1 }) }, { requiredKeys: ["path"] }));
  await fc.assert(
    fc.property(set, (set) => {
      const before = { a: [{ a: 1 }] };
      try {
        assign(before, set);
      } catch (error) {
        expect(error.message).toMatch(/^set\.\d+: /);
      }
      expect([before, {}.a, [].a]).toEqual([{ a: [{ a: 1 }] }, undefined, undefined]);
    }),
    { seed: 1 },
  );
});
