import { VitrineError } from "./errors.ts";
import { isObject, type JsonObject, own } from "./json.ts";

/** Where a check is, and how it reports what it drops. */
export interface Walk {
  readonly path: (string | number)[];
  dropped(pointer: string): void;
}

/**
 * Checks a value as AG-UI asks. A known field of the wrong type throws. An unknown field or union member is dropped:
 * a shape returns `undefined` for a value to leave out. The value is never written to, and is copied only if it changes.
 */
export type Shape = (value: unknown, walk: Walk) => unknown;

type Fields = Record<string, Shape>;

function pointer({ path }: Walk): string {
  return `/${path.join("/")}`;
}

function kindOf(value: unknown): string {
  if (value === undefined) return "nothing";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

function mismatch(walk: Walk, expected: string, received: string): never {
  throw new VitrineError("invalid_event", `${pointer(walk)}: expected ${expected}, received ${received}`);
}

function drop(_: unknown, walk: Walk): undefined {
  walk.dropped(pointer(walk));
}

function at(key: string | number, shape: Shape, value: unknown, walk: Walk): unknown {
  walk.path.push(key);
  const result = shape(value, walk);
  walk.path.pop();
  return result;
}

function typed(expected: string): Shape {
  return (value, walk) => (kindOf(value) === expected ? value : mismatch(walk, expected, kindOf(value)));
}

export const string = typed("string");
export const number = typed("number");
export const boolean = typed("boolean");
export const record = typed("object");
export const anything: Shape = (value, walk) => (value === undefined ? mismatch(walk, "a value", "nothing") : value);

export function oneOf(...choices: string[]): Shape {
  const expected = choices.map((choice) => `"${choice}"`).join(" or ");
  return (value, walk) =>
    choices.includes(value as string)
      ? value
      : mismatch(walk, expected, JSON.stringify(value)?.slice(0, 40) ?? "nothing");
}

export function list(item: Shape): Shape {
  return (value, walk) => {
    if (!Array.isArray(value)) return mismatch(walk, "array", kindOf(value));
    return value.map((entry, index) => at(index, item, entry, walk)).filter((entry) => entry !== undefined);
  };
}

/** An optional field that is `null`, as 0.x serializers write it, is absent. An `open` object keeps unknown fields. */
export function object(required: Fields, optional: Fields = {}, open = false): Shape {
  const needed = Object.keys(required);
  const known = new Map(Object.entries({ ...optional, ...required }));
  return (value, walk) => {
    const given = record(value, walk) as JsonObject;
    for (const key of needed) if (given[key] === undefined) at(key, required[key] as Shape, undefined, walk);
    let result = given;
    for (const key in given) {
      const field = given[key];
      const shape = known.get(key);
      if (open && !shape) continue;
      const absent = field === undefined || (field === null && !needed.includes(key));
      const checked = absent ? undefined : at(key, shape ?? drop, field, walk);
      if (checked === field) continue;
      if (checked === undefined && needed.includes(key)) return undefined;
      if (result === given) result = { ...given };
      if (checked === undefined) delete result[key];
      else result[key] = checked;
    }
    return result;
  };
}

/** Objects told apart by the string in `tag`. */
export function union(tag: string, members: Fields): Shape {
  return (value, walk) => {
    if (!isObject(value)) return mismatch(walk, "object", kindOf(value));
    return (own(members, at(tag, string, value[tag], walk) as string) ?? drop)(value, walk);
  };
}
