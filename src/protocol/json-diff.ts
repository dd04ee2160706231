import { isObject, type JsonObject, jsonEqual } from "./json.ts";
import type { PatchOperation } from "./types.ts";

function* diffObjects(source: JsonObject, target: JsonObject, path: string): Generator<PatchOperation> {
  const getPath = (key: string) => `${path}/${key.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  for (const key of Object.keys(source)) if (!Object.hasOwn(target, key)) yield { op: "remove", path: getPath(key) };
  for (const [key, value] of Object.entries(target)) {
    if (Object.hasOwn(source, key)) yield* diffValues(source[key], value, getPath(key));
    else yield { op: "add", path: getPath(key), value };
  }
}

/** Compares by index after trimming the common suffix, so one contiguous insertion or removal is found as such. */
function* diffArrays(source: unknown[], target: unknown[], path: string): Generator<PatchOperation> {
  let [sourceEnd, targetEnd] = [source.length, target.length];
  // Equal lengths need no alignment, and skipping it keeps nested arrays from being compared once per level.
  while (sourceEnd !== targetEnd && sourceEnd && targetEnd && jsonEqual(source[sourceEnd - 1], target[targetEnd - 1])) {
    sourceEnd--;
    targetEnd--;
  }
  for (let index = 0; index < targetEnd; index++) {
    if (index < sourceEnd) yield* diffValues(source[index], target[index], `${path}/${index}`);
    else yield { op: "add", path: `${path}/${index}`, value: target[index] };
  }
  for (let index = sourceEnd - 1; index >= targetEnd; index--) yield { op: "remove", path: `${path}/${index}` };
}

function* diffValues(source: unknown, target: unknown, path: string): Generator<PatchOperation> {
  if (source === target) return;
  if (Array.isArray(source) && Array.isArray(target)) yield* diffArrays(source, target, path);
  else if (isObject(source) && isObject(target)) yield* diffObjects(source, target, path);
  else yield { op: "replace", path, value: target };
}

/** Returns an RFC 6902 patch from `source` to `target`. It is not always the shortest. */
export function createPatch(source: unknown, target: unknown): PatchOperation[] {
  return [...diffValues(source, target, "")];
}
