import { own } from "./json.ts";
import { parsePointer } from "./json-patch.ts";

/** Returns the target of a `$ref` inside the JSON Schema `root`, or `undefined` if it is external or malformed. */
export function resolveReference(root: object, reference: unknown): unknown {
  if (typeof reference !== "string" || !/^#(\/|$)/.test(reference)) return undefined;
  try {
    const keys = parsePointer(decodeURIComponent(reference.slice(1)));
    return keys.reduce<unknown>((parent, key) => own(Object(parent), key), root);
  } catch {
    return undefined;
  }
}
