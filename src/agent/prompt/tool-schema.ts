import { isObject, type JsonObject, jsonEqual, toArray } from "../../protocol/json.ts";
import type { JsonSchema } from "../../protocol/schema.ts";
import { resolveReference } from "../../protocol/schema-reference.ts";

const SCHEMA_KEYWORDS = ["items", "additionalProperties", "contains", "not", "if", "then", "else"];
const SCHEMA_LIST_KEYWORDS = ["anyOf", "oneOf", "allOf"];
const SCHEMA_MAP_KEYWORDS = ["properties", "patternProperties", "$defs", "definitions"];

const toObject = (value: unknown): JsonObject => (isObject(value) ? value : {});

function createUnion(schemas: readonly unknown[], keyword = "anyOf"): unknown {
  const distinct = schemas.filter((schema, index) => schemas.findIndex((other) => jsonEqual(other, schema)) === index);
  return distinct.length > 1 ? { [keyword]: distinct } : (distinct[0] ?? {});
}

function appendDescription(schema: JsonObject, text: string): JsonObject {
  return { ...schema, description: schema.description ? `${schema.description} ${text}` : text };
}

/** Anthropic rejects draft 7's tuples, and OpenAI needs one schema in `items`. The order moves to the description. */
function flattenTuple({ prefixItems, items, additionalItems, ...schema }: JsonObject): JsonObject {
  const members = toArray(prefixItems ?? items);
  const rest = prefixItems ? items : additionalItems;
  const hasRest = isObject(rest) && !jsonEqual(rest, { not: {} });
  const bounds = { minItems: members.length, ...(!hasRest && { maxItems: members.length }) };
  const flattened = { ...bounds, ...schema, items: createUnion(hasRest ? [...members, rest] : members) };
  return appendDescription(flattened, `The items, in order: ${JSON.stringify(members)}.`);
}

/** Rewrites the keywords of one schema, and not of those inside it. */
function normalizeKeywords({ $schema: _, ...source }: JsonObject): JsonObject {
  const schema = source.prefixItems || Array.isArray(source.items) ? flattenTuple(source) : source;
  if ([schema.type].flat().includes("array") && !isObject(schema.items)) schema.items = {};
  // Draft 4 and OpenAPI 3.0 write an exclusive bound as a flag beside the inclusive keyword.
  for (const [exclusive, inclusive] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (schema[exclusive] === true) [schema[exclusive], schema[inclusive]] = [schema[inclusive], undefined];
    else if (schema[exclusive] === false) schema[exclusive] = undefined;
  }
  if (!Array.isArray(schema.required)) delete schema.required;
  return schema;
}

/** OpenAI and Anthropic need a plain object at the root. A union becomes one with the properties of every member. */
function flattenRoot(source: unknown, root: JsonSchema, ancestors: readonly unknown[] = []): JsonObject {
  if (!isObject(source) || ancestors.includes(source)) return {};
  const { $ref, allOf, anyOf, oneOf, not: _not, enum: _enum, const: _const, ...schema } = source;
  const flattenAll = (schemas: unknown[]) => schemas.map((member) => flattenRoot(member, root, [...ancestors, source]));
  const conjuncts = [schema, ...flattenAll([...toArray(allOf), ...($ref ? [resolveReference(root, $ref)] : [])])];
  const variants = flattenAll([...toArray(anyOf), ...toArray(oneOf)]);
  const members = [...conjuncts, ...variants];
  if (members.length === 1) return schema;

  const entries = members.flatMap(({ properties }) => Object.entries(toObject(properties)));
  const properties = Map.groupBy(entries, ([name]) => name)
    .entries()
    .map(([name, group]) => [name, createUnion(group.map(([, property]) => property))]);
  const required = new Set([
    ...conjuncts.flatMap((member) => toArray(member.required)),
    ...toArray(variants[0]?.required).filter((name) =>
      variants.every((member) => toArray(member.required).includes(name)),
    ),
  ]);
  const merged = { ...schema, properties: Object.fromEntries(properties), required: [...required] };
  const forms = variants.map(describeVariant).join(" | ");
  return variants.length > 1 ? appendDescription(merged, `Use exactly one of these forms: ${forms}.`) : merged;
}

/** For example `{kind: "circle", radius, color?}`. */
function describeVariant({ properties, required }: JsonObject): string {
  const fields = Object.entries(toObject(properties)).map(([name, property]) => {
    const { const: constant, enum: values = [constant] } = toObject(property);
    const literals = toArray(values).flatMap((value) => JSON.stringify(value) ?? []);
    return name + (toArray(required).includes(name) ? "" : "?") + (literals.length ? `: ${literals.join(" or ")}` : "");
  });
  return `{${fields.join(", ")}}`;
}

/**
 * Rewrites a tool's schema to the subset that OpenAI, Anthropic and Google all accept. The arguments keep their shape,
 * and are still validated against the original.
 */
export function toPortableSchema(root: JsonSchema): JsonObject {
  /** References to anything but a definition could point at what is rewritten here, so their targets become definitions. */
  const definitionNames = new Map<unknown, string>();

  function convert(source: unknown): unknown {
    if (!isObject(source)) return source;
    const schema = normalizeKeywords(source);
    const target = /^#(\/(\$defs|definitions)\/[^/]+)?$/.test(String(schema.$ref))
      ? undefined
      : resolveReference(root, schema.$ref);
    if (target) schema.$ref = `#/$defs/${definitionNames.getOrInsert(target, `reference${definitionNames.size}`)}`;
    for (const keyword of SCHEMA_KEYWORDS) if (keyword in schema) schema[keyword] = convert(schema[keyword]);
    for (const keyword of SCHEMA_LIST_KEYWORDS)
      if (keyword in schema) schema[keyword] = toArray(schema[keyword]).map(convert);
    for (const keyword of SCHEMA_MAP_KEYWORDS) {
      const entries = Object.entries(toObject(schema[keyword]));
      if (keyword in schema)
        schema[keyword] = Object.fromEntries(entries.map(([name, member]) => [name, convert(member)]));
    }
    return schema;
  }

  const portable = convert({ properties: {}, ...flattenRoot(root, root), type: "object" }) as JsonObject;
  for (const [target, name] of definitionNames)
    portable.$defs = { ...toObject(portable.$defs), [name]: convert(target) };
  return portable;
}
