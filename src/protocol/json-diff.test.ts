import * as fc from "fast-check";
import { expect, test } from "vitest";
import { jsonEqual } from "./json.ts";
import { createPatch } from "./json-diff.ts";
import { applyPatch } from "./json-patch.ts";

test("the patch turns any source into any target", async () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 0, 1, "a"),
      fc.array(tie("value"), { maxLength: 4 }),
      fc
        .array(fc.tuple(fc.constantFrom("a", "a/b", "~", "-", "__proto__"), tie("value")), { maxLength: 3 })
        .map(Object.fromEntries),
    ),
  }));
  const property = fc.property(value, value, (source, target) => {
    expect(jsonEqual(applyPatch(source, createPatch(source, target)), target)).toBe(true);
  });
  await fc.assert(property, { seed: 15, numRuns: 2000 });
});

test("one insertion in a list is one operation", () => {
  expect(createPatch([1, 2, 4, 5], [1, 2, 3, 4, 5])).toEqual([{ op: "add", path: "/2", value: 3 }]);
});
