import type { JsonObject } from "./json.ts";

/** What Zod 3, Zod 4 and Valibot each say of one schema. They differ little but in names. */
interface Definition {
  typeName?: string;
  type?: string | object;
  description?: string;
  pipe?: { type: string; description?: string }[];
  shape?: JsonObject | (() => JsonObject);
  entries?: JsonObject;
  options?: unknown[];
  values?: unknown[] | JsonObject;
  [field: string]: unknown;
}

const PRIMITIVES = ["string", "number", "boolean", "null"];
const OPTIONAL = ["optional", "exact_optional", "nullish", "default", "catch"];

function read(schema: unknown): { kind: string; definition: Definition; inner: unknown } {
  const { def, _def } = schema as { def?: Definition; _def?: Definition };
  const definition = def ?? _def ?? (schema as Definition);
  const kind = definition.typeName?.slice("Zod".length).toLowerCase() ?? String(definition.type);
  return { kind, definition, inner: definition.innerType ?? definition.wrapped ?? definition.schema ?? definition.in };
}

function isOptional(schema: unknown): boolean {
  const { kind, inner } = read(schema);
  return OPTIONAL.includes(kind) || (inner !== undefined && isOptional(inner));
}

function structure(schema: unknown, outline: (part: unknown) => JsonObject): JsonObject {
  const { kind, definition, inner } = read(schema);
  const { shape, entries, options, values } = definition;
  if (PRIMITIVES.includes(kind)) return { type: kind };
  if (kind === "nullable" || kind === "nullish") return { anyOf: [outline(inner), { type: "null" }] };
  if (inner) return outline(inner);
  if (kind === "array") return { type: kind, items: outline(definition.element ?? definition.item ?? definition.type) };
  if (kind === "record")
    return { type: "object", additionalProperties: outline(definition.valueType ?? definition.value) };
  if (kind.endsWith("union") || kind === "variant") return { anyOf: options?.map(outline) };
  if (/literal|enum|picklist/.test(kind)) {
    const choices = Object.values(options ?? values ?? entries ?? [definition.literal ?? definition.value]);
    return { ...(choices.every((choice) => typeof choice === "string") && { type: "string" }), enum: choices };
  }
  if (!kind.endsWith("object")) return {};
  const fields = Object.entries((typeof shape === "function" ? shape() : shape) ?? entries ?? {});
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(([name, field]) => [name, outline(field)])),
    required: fields.flatMap(([name, field]) => (isOptional(field) ? [] : name)),
  };
}

/**
 * Describes a schema from a library that has no Standard JSON Schema converter built in: Zod before 4.2, Zod Mini and
 * Valibot. The model sees types, fields and descriptions. Finer rules are still enforced, by the schema itself.
 */
export function outline(schema: unknown, above: readonly unknown[] = []): JsonObject {
  if (above.includes(schema)) return {};
  const { description, pipe } = schema as Definition;
  const text = description ?? pipe?.find?.(({ type }) => type === "description")?.description;
  return { ...structure(schema, (part) => outline(part, [...above, schema])), ...(text && { description: text }) };
}
