import { readArguments, unquoted } from "../../protocol/arguments.ts";
import { VitrineError } from "../../protocol/errors.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";

export const UPDATE_TOOL = "update_ui";

/** With no `value`, it deletes. */
export interface Assignment {
  readonly path: string;
  readonly value?: unknown;
}

export const SOURCES = ["html", "css", "jsFunctions"] as const;

export interface Replacement {
  readonly in: (typeof SOURCES)[number];
  readonly find: string;
  readonly with: string;
}

/** The arguments of one call of `update_ui`. */
export interface Change {
  readonly id: string;
  readonly set: readonly Assignment[];
  readonly components: readonly JsonObject[];
  readonly replace: readonly Replacement[];
}

export type Field = Exclude<keyof Change, "id">;

const object = (properties: object, required: string[]) => ({ type: "object", properties, required });
const text = { type: "string" };

/** What the model is told of one item of each list, and what an item is held to. */
export const ITEMS: Record<Field, { schema: object; shape: string; fits(item: JsonObject): boolean }> = {
  set: {
    schema: object({ path: text, value: { description: "Any JSON. Leave it out to delete." } }, ["path"]),
    shape: '{"path": "/a/pointer", "value": …}',
    fits: ({ path }) => typeof path === "string",
  },
  components: {
    schema: { ...object({ id: text, component: text }, ["id", "component"]), additionalProperties: true },
    shape: '{"id": …, "component": …}',
    fits: ({ id }) => typeof id === "string",
  },
  replace: {
    schema: object({ in: { ...text, enum: SOURCES }, find: text, with: text }, ["in", "find", "with"]),
    shape: '{"in": "html" | "css" | "jsFunctions", "find": text, "with": text}',
    fits: (item) =>
      SOURCES.some((name) => name === item.in) && typeof item.find === "string" && typeof item.with === "string",
  },
};

export const FIELDS = Object.keys(ITEMS) as Field[];

export function badEdit(reason: string): VitrineError {
  return new VitrineError("invalid_arguments", reason);
}

/** Reads a call's arguments. It forgives a list that is quoted, `null` or one bare item, and throws at anything else. */
export function toChange(args: JsonObject): Change {
  const lists = FIELDS.map((field) => {
    const items = [unquoted(args[field]) ?? []].flat();
    const bad = items.findIndex((item) => !isObject(item) || !ITEMS[field].fits(item));
    if (bad >= 0) throw badEdit(`${field}.${bad} must be ${ITEMS[field].shape}.`);
    return [field, items];
  });
  return { id: String(args.id), ...Object.fromEntries(lists) };
}

/** The change in a stored call, unless that cannot be read. */
export function changeIn(text: string): Change | undefined {
  try {
    return toChange(readArguments(text) as JsonObject);
  } catch {
    return undefined;
  }
}
