import { messageOf } from "../../protocol/errors.ts";
import { isObject, own } from "../../protocol/json.ts";
import { applyPatch, parsePointer } from "../../protocol/json-patch.ts";
import type { PatchOperation } from "../../protocol/types.ts";
import { type Assignment, badEdit } from "./change.ts";

/** The keys of a pointer as a model writes it: perhaps with no leading slash, and with "/" for the whole. */
export function keysOf(path: string): string[] {
  return path === "" || path === "/" ? [] : parsePointer(path.startsWith("/") ? path : `/${path}`);
}

const pointerOf = (keys: string[]) => keys.map((key) => `/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

function patchFor(document: unknown, { path, value }: Assignment): PatchOperation[] {
  const keys = keysOf(path);
  let found = document;
  for (const [depth, key] of keys.entries()) {
    found = typeof found === "object" && found !== null ? own(found as Record<string, unknown>, key) : undefined;
    const missing = keys.slice(depth + 1);
    if (found != null || (found === null && !missing.length)) continue;
    if (value === undefined) return [];
    // What is missing of the way there is made with the value.
    const made = missing.reduceRight((inner, key) => (key === "0" || key === "-" ? [inner] : { [key]: inner }), value);
    return [{ op: found === null ? "replace" : "add", path: pointerOf(keys.slice(0, depth + 1)), value: made }];
  }
  return [
    value === undefined ? { op: "remove", path: pointerOf(keys) } : { op: "replace", path: pointerOf(keys), value },
  ];
}

/** An object with all of `set` applied, or else a throw. What it leaves alone keeps its identity. */
export function assign(document: unknown, set: readonly Assignment[]): unknown {
  return set.reduce((before, assignment, index) => {
    try {
      const after = applyPatch(before, patchFor(before, assignment));
      if (!isObject(after)) throw new Error("The whole must stay an object.");
      return after;
    } catch (error) {
      throw badEdit(`set.${index}: ${messageOf(error)}`);
    }
  }, document);
}
