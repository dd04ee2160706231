import * as fc from "fast-check";
import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { z as z3 } from "zod3";
import { REPORTED_ARGUMENTS, readReport, TASK_SCHEMA } from "./fixtures/reports.ts";
import { checkArguments, repairArguments } from "./schema.ts";

const createZodTask = (z) =>
  z.object({
    title: z.string(),
    body: z.string().optional(),
    tags: z.array(z.string()).optional(),
    priority: z.number().optional(),
  });
const valibotTask = v.object({
  title: v.string(),
  body: v.optional(v.string()),
  tags: v.optional(v.array(v.string())),
  priority: v.optional(v.number()),
});

describe.for([
  ["Zod 4", createZodTask(z)],
  ["Zod 3", createZodTask(z3)],
  ["Valibot", valibotTask],
  ["JSON Schema", TASK_SCHEMA],
])("with %s", ([, schema]) => {
  test.for(REPORTED_ARGUMENTS)("%s yields the intended arguments", async ([file, args]) => {
    expect(await checkArguments(schema, readReport(file))).toStrictEqual({ args, repairs: expect.any(Array) });
  });

  test("the error names only the field that has no repair", async () => {
    const { error } = await checkArguments(schema, '{"title":"A","body":null,"priority":"2","tags":"a,b"}');
    expect(error.message).toMatch(/^Invalid arguments: tags: [^;]+$/);
  });
});

const [number, string, boolean] = [{ type: "number" }, { type: "string" }, { type: "boolean" }];
const arrayOf = (items) => ({ type: "array", items });
const objectOf = (properties, required = []) => ({ type: "object", properties, required });
const repairField = (schema, field) => repairArguments(objectOf({ field: schema }, ["field"]), { field }).args.field;
const variants = {
  oneOf: [objectOf({ kind: { const: "a" }, n: number }), objectOf({ kind: { const: "b" }, n: string })],
};

test.for([
  [number, "-19.90", -19.9],
  [{ type: "integer" }, "9007199254740991", Number.MAX_SAFE_INTEGER],
  [boolean, "False", false],
  [{ enum: [1, 2] }, "2", 2],
  [{ type: ["number", "null"] }, "null", null],
  [{ anyOf: [number, { type: "integer" }, boolean] }, "2", 2],
  [arrayOf(objectOf({ n: number, s: string })), '[{"n":"1","s":null}]', [{ n: 1 }]],
  [{ type: "array", prefixItems: [string], items: number }, ["1", "2"], ["1", 2]],
  [arrayOf([string, number]), ["1", "2"], ["1", 2]],
  [{ type: "object", additionalProperties: number }, { a: "1" }, { a: 1 }],
  [{ allOf: [objectOf({ a: number }), objectOf({ b: boolean })] }, { a: "1", b: "true" }, { a: 1, b: true }],
  [variants, { kind: "a", n: "1" }, { kind: "a", n: 1 }],
])("%j reads %j as %j", ([schema, written, expected]) => {
  expect(repairField(schema, written)).toStrictEqual(expected);
});

test.for([
  ...["007", "9007199254740993", "0.12345678901234567891", "1,000", "1e400", "0x10", " 2", "", null].map((written) => [
    number,
    written,
  ]),
  [{ type: "integer" }, "2.5"],
  [boolean, "1"],
  [string, 1],
  [arrayOf(string), "a,b"],
  [arrayOf(string), '["a","b'],
  [arrayOf(string), [null]],
  [{ anyOf: [number, string] }, "2"],
  [objectOf({ a: { ...string, nullable: true } }), { a: null }],
  [{ patternProperties: { "^s": string }, additionalProperties: number }, { s: "1" }],
  [variants, { kind: "b", n: "1" }],
  [{ anyOf: [objectOf({ a: number, b: string }), objectOf({ a: string, b: number })] }, { a: "1", b: "2" }],
])("%j leaves %j unchanged", ([schema, written]) => {
  expect(repairField(schema, written)).toBe(written);
});

test("a recursive union is repaired at any depth, and each repair names its path", () => {
  const ref = { $ref: "#/$defs/a~1node" };
  const branches = ["a", "b", "c"].map((kind) => objectOf({ child: ref, kind: { const: kind }, n: number }));
  const nest = (leaf) => Array.from({ length: 60 }).reduce((child) => ({ child, kind: "c" }), leaf);
  expect(repairArguments({ ...ref, $defs: { "a/node": { anyOf: branches } } }, nest({ n: "1" }))).toEqual({
    args: nest({ n: 1 }),
    repairs: [`${"child.".repeat(60)}n: decoded a string`],
  });
});

test("a schema that refers to itself terminates", () => {
  expect(repairArguments({ $ref: "#", properties: { n: number } }, { n: "1" }).args).toEqual({ n: 1 });
});

test("arguments that the validator accepts are not repaired", () => {
  const schema = z.object({ n: z.preprocess((value) => value.length, z.number()) });
  expect(checkArguments(schema, '{"n":"500"}')).toStrictEqual({ args: { n: 3 } });
});

test("repaired arguments are validated, also asynchronously", async () => {
  const schema = z.object({ n: z.number().refine(async (n) => n < 5) });
  expect((await checkArguments(schema, '{"n":"2"}')).args).toEqual({ n: 2 });
  expect((await checkArguments(schema, '{"n":"7"}')).error.code).toBe("invalid_arguments");
});

test("a decoded string is held to the depth limit", () => {
  const { error } = checkArguments(z.object({ a: z.array(z.any()) }), '{"a":"[[[[1]]]]"}', 3);
  expect(error.message).toContain("jsonDepth");
});

test("no schema changes a value that it accepts", async () => {
  const key = fc.constantFrom("a", "b");
  const { schema, value } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(number, string, boolean, { type: "null" }, { enum: ["1", 2] }, {}),
      tie("schema").map(arrayOf),
      fc.dictionary(key, tie("schema")).map((properties) => objectOf(properties)),
      fc.array(tie("schema"), { minLength: 2, maxLength: 3 }).map((anyOf) => ({ anyOf })),
    ),
    value: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom("1", "2", "true", "null", "[]", "{}", 2, true, null),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(key, tie("value")),
    ),
  }));
  let validCount = 0;
  await fc.assert(
    fc.asyncProperty(schema, value, async (fieldSchema, field) => {
      const { args, repairs } = await checkArguments(objectOf({ field: fieldSchema }), JSON.stringify({ field }));
      if (!args || repairs) return;
      validCount++;
      expect(repairField(fieldSchema, field)).toBe(field);
    }),
    { seed: 1, numRuns: 1500 },
  );
  expect(validCount).toBeGreaterThan(200);
});
