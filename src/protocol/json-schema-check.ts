import { type Schema, Validator } from "@cfworker/json-schema";
import type { StandardSchemaV1 } from "@standard-schema/spec";

const validators = new WeakMap<object, Validator>();

/** Validates against plain JSON Schema. This module is loaded only when a tool has one. */
export function check(schema: object, value: unknown): StandardSchemaV1.Result<unknown> {
  let validator = validators.get(schema);
  if (!validator) {
    // Validator throws on an undefined subschema and on a `$schema` that it does not know. Serializing drops both.
    const serialized = JSON.stringify({ ...schema, $schema: undefined });
    validator = new Validator(JSON.parse(serialized) as Schema, { defaultDraft: "2020-12" });
    validators.set(schema, validator);
  }
  const { valid, errors } = validator.validate(value);
  if (valid) return { value };
  // Each fault comes with one entry for every object or array around it. Only the innermost says what is wrong.
  const causes = errors.filter((error, i) => !errors[i + 1]?.instanceLocation.startsWith(`${error.instanceLocation}/`));
  return {
    issues: causes.map(({ error, instanceLocation }) => ({
      message: error,
      path: decodeURI(instanceLocation).split("/").slice(1),
    })),
  };
}
