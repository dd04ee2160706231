import { expect, test } from "vitest";
import { toPortableSchema } from "./tool-schema.ts";

const [string, number] = [{ type: "string" }, { type: "number" }];
const object = (properties, required = []) => ({ type: "object", properties, required });
const convertProperty = (schema) => toPortableSchema(object({ value: schema })).properties.value;

test("a portable schema is unchanged, even with properties that are named like keywords", () => {
  const schema = object({ items: { type: "array", items: string }, required: string, $schema: string }, ["items"]);
  expect(toPortableSchema(structuredClone(schema))).toEqual(schema);
});

test.each([{ items: [string, number] }, { prefixItems: [string, number], items: false }])(
  "the tuple %j becomes a list",
  (tuple) => {
    expect(convertProperty({ type: "array", ...tuple })).toEqual({
      type: "array",
      items: { anyOf: [string, number] },
      minItems: 2,
      maxItems: 2,
      description: 'The items, in order: [{"type":"string"},{"type":"number"}].',
    });
  },
);

test("a union at the root becomes one object that describes its forms", () => {
  const circle = object({ kind: { const: "circle" }, radius: number }, ["kind", "radius"]);
  const label = object({ kind: { const: "label" }, text: string }, ["kind"]);
  expect(toPortableSchema({ oneOf: [circle, { $ref: "#/$defs/label" }], $defs: { label } })).toMatchObject({
    ...object({ kind: { anyOf: [{ const: "circle" }, { const: "label" }] }, radius: number, text: string }, ["kind"]),
    description: 'Use exactly one of these forms: {kind: "circle", radius} | {kind: "label", text?}.',
  });
});

test("an intersection at the root requires what each member does", () => {
  const schema = { allOf: [object({ a: string }, ["a"]), object({ b: number }, ["b"]), { $ref: "#" }] };
  expect(toPortableSchema(schema)).toEqual(object({ a: string, b: number }, ["a", "b"]));
});

test("a reference into a rewritten part still resolves", () => {
  const { properties, $defs } = toPortableSchema({
    anyOf: [object({ a: string }), object({ b: { $ref: "#/anyOf/0/properties/a" } })],
  });
  expect([properties.b, $defs]).toEqual([{ $ref: "#/$defs/reference0" }, { reference0: string }]);
});

test("OpenAPI's exclusive flag and a list with no item schema are rewritten", () => {
  expect(convertProperty({ ...number, minimum: 0, exclusiveMinimum: true })).toEqual({
    ...number,
    exclusiveMinimum: 0,
  });
  expect(convertProperty({ type: "array" })).toEqual({ type: "array", items: {} });
});
