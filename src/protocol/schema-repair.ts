import { readArguments } from "./arguments.ts";
import { cached } from "./cached.ts";
import { isObject, type JsonObject, jsonEqual, own, toArray } from "./json.ts";
import { resolveReference } from "./schema-reference.ts";

/** A value as one subschema reads it. `value` keeps its identity unless something in it was repaired. */
interface Reading {
  value: unknown;
  /** False if the subschema certainly rejects `value`. Keywords such as `pattern` are left to the validator. */
  isPossible: boolean;
}

function hasType(value: unknown, type: unknown): boolean {
  if (type === "integer") return Number.isInteger(value);
  return type === (value === null ? "null" : Array.isArray(value) ? "array" : typeof value);
}

/** Whether `value` satisfies the `type`, `enum` and `const` of `schema`. */
function matchesType(schema: JsonObject, value: unknown): boolean {
  if (value === null && schema.nullable === true) return true;
  if (schema.type !== undefined && ![schema.type].flat().some((type) => hasType(value, type))) return false;
  if (Array.isArray(schema.enum) && !schema.enum.some((choice) => jsonEqual(choice, value))) return false;
  return !("const" in schema) || jsonEqual(schema.const, value);
}

/** The number that `text` spells, unless the conversion loses a digit, as it does for "007" and beyond 2^53. */
function decodeNumber(text: string): number | undefined {
  const match = /^-?\d+(?:\.(\d{1,20}))?$/.exec(text);
  const number = Number(text);
  const isExact = match && Math.abs(number) <= Number.MAX_SAFE_INTEGER && number.toFixed(match[1]?.length) === text;
  return isExact ? number : undefined;
}

/** The number, boolean, null, array or object that `text` encodes, or `undefined`. */
function decodeString(text: string): unknown {
  return /^(\s*[[{]|([Tt]rue|[Ff]alse|null|None)$)/.test(text) ? readArguments(text) : decodeNumber(text);
}

function getPropertySchema(schema: JsonObject, key: string): unknown {
  const declared = isObject(schema.properties) ? own(schema.properties, key) : undefined;
  return declared ?? (schema.patternProperties ? true : schema.additionalProperties);
}

function getItemSchema({ prefixItems, items, additionalItems }: JsonObject, index: number): unknown {
  return Array.isArray(items) ? (items[index] ?? additionalItems) : (toArray(prefixItems)[index] ?? items);
}

/** Reads values against the subschemas of one JSON Schema. */
class SchemaReader {
  readonly #root: JsonObject;
  /** By subschema and value. Without it, nested unions take exponential time. */
  readonly #readings = new Map<JsonObject, Map<unknown, Reading>>();

  constructor(root: JsonObject) {
    this.#root = root;
  }

  read(schema: unknown, value: unknown): Reading {
    if (!isObject(schema)) return { value, isPossible: schema !== false };
    const readings = cached(this.#readings, schema, () => new Map());
    const known = readings.get(value);
    if (known) return known;
    // A `$ref` cycle that consumes no input ends at this entry.
    readings.set(value, { value, isPossible: true });
    let reading = this.#readOwnKeywords(schema, value);
    const merge = (next: Reading) => ({ value: next.value, isPossible: reading.isPossible && next.isPossible });
    for (const part of [resolveReference(this.#root, schema.$ref), ...toArray(schema.allOf)])
      reading = merge(this.read(part, reading.value));
    for (const branches of [schema.anyOf, schema.oneOf])
      if (Array.isArray(branches)) reading = merge(this.#readUnion(branches, reading.value));
    readings.set(value, reading);
    return reading;
  }

  #readOwnKeywords(schema: JsonObject, rawValue: unknown): Reading {
    let value = rawValue;
    if (!matchesType(schema, value)) {
      value = typeof rawValue === "string" ? decodeString(rawValue) : undefined;
      if (value === undefined || !matchesType(schema, value)) return { value: rawValue, isPossible: false };
    }
    if (Array.isArray(value)) return this.#readArray(schema, value);
    return isObject(value) ? this.#readObject(schema, value) : { value, isPossible: true };
  }

  #readArray(schema: JsonObject, array: unknown[]): Reading {
    const readings = array.map((item, index) => this.read(getItemSchema(schema, index), item));
    const isChanged = readings.some(({ value }, index) => value !== array[index]);
    return {
      value: isChanged ? readings.map(({ value }) => value) : array,
      isPossible: readings.every(({ isPossible }) => isPossible),
    };
  }

  #readObject(schema: JsonObject, object: JsonObject): Reading {
    const required = toArray(schema.required);
    const isOptional = (key: string) => Object.hasOwn(schema.properties ?? {}, key) && !required.includes(key);
    const entries: [string, unknown][] = [];
    let isChanged = false;
    let isPossible = required.every((key) => Object.hasOwn(object, String(key)));
    for (const [key, rawValue] of Object.entries(object)) {
      const reading = this.read(getPropertySchema(schema, key), rawValue);
      const isOmitted = rawValue === null && !reading.isPossible && isOptional(key);
      isChanged ||= isOmitted || reading.value !== rawValue;
      isPossible &&= isOmitted || reading.isPossible;
      if (!isOmitted) entries.push([key, reading.value]);
    }
    return { value: isChanged ? Object.fromEntries(entries) : object, isPossible };
  }

  /** `value` changes only if every branch that can accept it reads it in the same way. */
  #readUnion(branches: unknown[], value: unknown): Reading {
    const [first, ...others] = branches.map((branch) => this.read(branch, value)).filter((one) => one.isPossible);
    if (!first) return { value, isPossible: false };
    return others.every((other) => jsonEqual(other.value, first.value)) ? first : { value, isPossible: true };
  }
}

function describeRepairs(rawValue: unknown, repaired: unknown, path: readonly string[]): string[] {
  if (rawValue === repaired) return [];
  if (rawValue === null) return [`${path.join(".")}: omitted null`];
  if (typeof rawValue === "string") return [`${path.join(".")}: decoded a string`];
  return Object.entries(rawValue as object).flatMap(([key, child]) =>
    describeRepairs(child, own(repaired as JsonObject, key), [...path, key]),
  );
}

/**
 * Repairs the values in `args` that `schema` rejects and that have exactly one reading: it omits `null` for an optional
 * property, and decodes a string that encodes a value of the expected type. A number never becomes a string, because
 * parsing has already made `1.0` and `1` the same.
 */
export function repairWithSchema(schema: JsonObject, args: JsonObject): { args: JsonObject; repairs: string[] } {
  const { value } = new SchemaReader(schema).read(schema, args);
  return { args: value as JsonObject, repairs: describeRepairs(args, value, []) };
}
