import { expect, test } from "vitest";
import { check } from "./json-schema-check.ts";

const city = { type: "string" };

test.for([
  ["an undefined subschema", { properties: { city, country: undefined } }],
  ["an unknown dialect", { $schema: "http://json-schema.org/draft-06/schema#", properties: { city } }],
] as const)("a schema with %s validates values", ([, schema]) => {
  expect(check(schema, { city: "Oslo" })).toEqual({ value: { city: "Oslo" } });
  expect(check(schema, { city: 1 })).toMatchObject({ issues: [{ path: ["city"] }] });
});
