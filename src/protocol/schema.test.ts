import * as v from "valibot";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import * as mini from "zod/mini";
import { z as z3 } from "zod3";
import { checkArguments, toJsonSchema, withJsonSchema } from "./schema.ts";

const JSON_SCHEMA = {
  type: "object",
  properties: {
    tags: { type: "array", items: { type: "string" } },
    size: { type: "string", enum: ["s", "m"] },
    note: { type: "number" },
  },
  required: ["tags", "size"],
};
const zodLike = (z) => z.object({ tags: z.array(z.string()), size: z.enum(["s", "m"]), note: z.optional(z.number()) });

describe.for([
  ["Zod 4", zodLike(z)],
  ["Zod 3", zodLike(z3)],
  ["Zod Mini", zodLike(mini)],
  ["Valibot", v.object({ tags: v.array(v.string()), size: v.picklist(["s", "m"]), note: v.optional(v.number()) })],
  ["JSON Schema", JSON_SCHEMA],
])("%s", ([, schema]) => {
  test("is shown to the model as JSON Schema", () => expect(toJsonSchema("t", schema)).toEqual(JSON_SCHEMA));

  test("passes valid arguments", async () => {
    expect(await checkArguments(schema, '{"tags":["a"],"size":"s"}')).toEqual({ args: { tags: ["a"], size: "s" } });
  });

  test("names the field that is wrong", async () => {
    const { error } = await checkArguments(schema, '{"tags":"a,b","size":"s"}');
    expect(error).toMatchObject({
      code: "invalid_arguments",
      message: expect.stringContaining("Invalid arguments: tags: "),
    });
  });
});

test("an outline keeps descriptions, unions, defaults and refinements' inner types", () => {
  const zod = z3.object({
    a: z3.string().describe("A").refine(Boolean),
    b: z3.union([z3.literal(1), z3.null()]).default(1),
  });
  const valibot = v.object({
    a: v.pipe(v.string(), v.description("A")),
    b: v.optional(v.union([v.literal(1), v.null()]), 1),
  });
  for (const schema of [zod, valibot]) {
    expect(toJsonSchema("t", schema)).toEqual({
      type: "object",
      properties: { a: { type: "string", description: "A" }, b: { anyOf: [{ enum: [1] }, { type: "null" }] } },
      required: ["a"],
    });
  }
});

test("a recursive schema is outlined down to where it recurs", () => {
  const tree = mini.object({
    get children() {
      return mini.array(tree);
    },
  });
  expect(toJsonSchema("t", tree).properties.children).toEqual({ type: "array", items: {} });
});

test("a schema that cannot describe itself names the tool and the way out", () => {
  const custom = { "~standard": { version: 1, vendor: "acme", validate: (value) => ({ value }) } };
  expect(() => toJsonSchema("book", custom)).toThrow(/"book".*withJsonSchema/);
  expect(toJsonSchema("book", withJsonSchema(custom, JSON_SCHEMA))).toEqual(JSON_SCHEMA);
});

test("empty arguments are an empty object, and anything else but an object is refused", () => {
  expect(checkArguments(undefined, " ")).toEqual({ args: {} });
  for (const text of ['{"n":', "[1]", "null"])
    expect(checkArguments(undefined, text).error.code).toBe("invalid_arguments");
});
