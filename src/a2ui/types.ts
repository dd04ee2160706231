import { isObject, own } from "../protocol/json.ts";

/** Hears of one fault, with the path to it. */
export type Complain = (path: readonly (string | number)[], message: string) => void;

/** The type of a property. One definition validates a value, tells the binder what it is, and shows it to the model. */
export interface Type {
  readonly kind: "value" | "child" | "children" | "action" | "checks" | "list" | "object";
  readonly signature: string;
  readonly item?: Type;
  readonly fields?: Fields;
  check(value: unknown, path: readonly (string | number)[], complain: Complain): void;
}

/** By name. A name that ends in `?` is optional. */
export type Fields = Readonly<Record<string, Type>>;

export function fieldOf(fields: Fields, name: string): Type | undefined {
  return own(fields, name) ?? own(fields, `${name}?`);
}

export function signatureOf(fields: Fields): string {
  return `{${Object.entries(fields)
    .map(([name, { signature }]) => `${name}:${signature}`)
    .join(", ")}}`;
}

export function literal(signature: string, accepts: (value: unknown) => boolean, expected = signature): Type {
  return {
    kind: "value",
    signature,
    check: (value, path, complain) => accepts(value) || complain(path, `expected ${expected}`),
  };
}

export const string = literal("string", (value) => typeof value === "string");
export const number = literal("number", (value) => typeof value === "number");
export const boolean = literal("boolean", (value) => typeof value === "boolean");
export const anything = literal("any", () => true);
export const child: Type = {
  ...literal("Id", (value) => typeof value === "string", "a component's id"),
  kind: "child",
};

export function matching(pattern: RegExp, expected: string): Type {
  return literal("string", (value) => typeof value === "string" && pattern.test(value), expected);
}

export function oneOf(...choices: string[]): Type {
  return literal(choices.join("|"), (value) => choices.includes(value as string));
}

export function list(item: Type, least = 0): Type {
  return {
    kind: "list",
    signature: `${item.signature}[]`,
    item,
    check(value, path, complain) {
      if (!Array.isArray(value) || value.length < least)
        return complain(path, `expected a list${least ? ` of ${least} or more` : ""}`);
      for (const [index, entry] of value.entries()) item.check(entry, [...path, index], complain);
    },
  };
}

/** An `open` object may have other fields too. */
export function object(fields: Fields, open = false): Type {
  return {
    kind: "object",
    signature: signatureOf(fields),
    fields,
    check(value, path, complain) {
      if (!isObject(value)) return complain(path, "expected an object");
      for (const name of Object.keys(fields))
        if (!name.endsWith("?") && own(value, name) === undefined) complain([...path, name], "is required");
      for (const [name, field] of Object.entries(value)) {
        const type = fieldOf(fields, name);
        if (field !== undefined && type) type.check(field, [...path, name], complain);
        else if (field !== undefined && !open) complain([...path, name], "is not a known property");
      }
    },
  };
}

/** The type that `pick` chooses for each value. */
export function either(signature: string, pick: (value: unknown) => Type, kind: Type["kind"] = "value"): Type {
  return { kind, signature, check: (value, path, complain) => pick(value).check(value, path, complain) };
}

const template = object({ componentId: string, path: string });
export const children = either("Children", (value) => (isObject(value) ? template : list(child)), "children");
