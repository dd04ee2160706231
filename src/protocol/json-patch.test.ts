import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { noOutsideData, outsideSet } from "./fixtures/outside-data.ts";
import { applyPatch } from "./json-patch.ts";

function frozen(value) {
  if (typeof value === "object" && value) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

describe.skipIf(noOutsideData)("json-patch-tests", () => {
  const cases = outsideSet("json-patch").flatMap(([, list]) => list.filter(({ disabled }) => !disabled));

  test("has 108 enabled cases", () => expect(cases).toHaveLength(108));

  test.for(cases)("case %#: $comment", ({ doc, patch, expected, error }) => {
    const apply = () => applyPatch(frozen(doc), frozen(patch));
    if (error) expect(apply).toThrow(expect.objectContaining({ code: "invalid_patch" }));
    else expect(apply()).toEqual(expected);
  });
});

test("what a patch does not touch keeps its identity", () => {
  const before = frozen({ rows: [{ n: 1 }, { n: 2 }], title: { text: "a" } });
  const after = applyPatch(before, [{ op: "replace", path: "/rows/1/n", value: 3 }]);
  expect(after.rows[1]).toEqual({ n: 3 });
  expect(after.rows[0]).toBe(before.rows[0]);
  expect(after.title).toBe(before.title);
});

test("__proto__ and constructor are keys like any other", () => {
  const after = applyPatch({}, [
    { op: "add", path: "/__proto__", value: {} },
    { op: "add", path: "/__proto__/admin", value: true },
  ]);
  expect(JSON.stringify(after)).toBe('{"__proto__":{"admin":true}}');
  expect(() => applyPatch({}, [{ op: "add", path: "/constructor/prototype/admin", value: true }])).toThrow(
    'no "constructor"',
  );
  expect({}.admin).toBeUndefined();
});

test("patches cannot nest a document past the depth limit, a little at a time", () => {
  expect(() => applyPatch({ a: { b: {} } }, [{ op: "add", path: "/a/b/c", value: [[1]] }], 4)).toThrow(
    "limits.jsonDepth",
  );
});

test("a patch gives what its operations give one by one, and never writes to its input", async () => {
  const pointer = fc
    .array(fc.constantFrom("a", "b", "0"), { minLength: 1, maxLength: 3 })
    .map((keys) => `/${keys.join("/")}`);
  const value = fc.constantFrom(1, { a: { b: 2 } }, [{ a: 3 }], {}).map(frozen);
  const operation = fc.record({
    op: fc.constantFrom("add", "replace", "remove", "copy", "move"),
    path: pointer,
    from: pointer,
    value,
  });
  const start = frozen({ a: { a: {}, b: [1] }, b: [{ b: 1 }] });
  await fc.assert(
    fc.property(fc.array(operation, { maxLength: 30, size: "max" }), (operations) => {
      let stepwise = start;
      const valid = operations.filter((one) => {
        try {
          stepwise = frozen(applyPatch(stepwise, [one]));
          return true;
        } catch (error) {
          expect(error.code).toBe("invalid_patch");
          return false;
        }
      });
      expect(applyPatch(start, valid)).toEqual(stepwise);
    }),
    { seed: 1, numRuns: 300 },
  );
});
