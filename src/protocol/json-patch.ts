import { VitrineError } from "./errors.ts";
import { isObject, type JsonObject, jsonEqual, own, put } from "./json.ts";
import { checkDepth, STREAM_LIMITS } from "./limits.ts";
import type { PatchOperation } from "./types.ts";

type Container = JsonObject | unknown[];

function refuse(reason: string): never {
  throw new VitrineError("invalid_patch", reason);
}

/** The keys of an RFC 6901 pointer. */
export function parsePointer(pointer: unknown): string[] {
  if (pointer === "") return [];
  if (typeof pointer !== "string" || pointer[0] !== "/") refuse(`${JSON.stringify(pointer)} is not a JSON Pointer`);
  const keys = pointer.slice(1).split("/");
  if (!pointer.includes("~")) return keys;
  if (/~(?![01])/.test(pointer)) refuse('a "~" must be written "~0"');
  return keys.map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function indexIn(key: string, end: number): number {
  if (!/^(0|[1-9]\d*)$/.test(key) || Number(key) >= end) refuse(`the array has no index "${key}"`);
  return Number(key);
}

function child(parent: unknown, key: string): unknown {
  if (Array.isArray(parent)) return parent[indexIn(key, parent.length)];
  const value = isObject(parent) ? own(parent, key) : undefined;
  return value === undefined ? refuse(`there is no "${key}"`) : value;
}

/** A document under edit. A container is copied when it is first written to, and the rest stays shared. */
class Draft {
  root: unknown;
  readonly #copies = new Set<unknown>();
  readonly #jsonDepth: number;

  constructor(root: unknown, jsonDepth: number) {
    this.root = root;
    this.#jsonDepth = jsonDepth;
  }

  apply(operation: PatchOperation): void {
    const path = parsePointer(operation.path);
    const value = () =>
      "value" in operation && operation.value !== undefined ? operation.value : refuse("it has no value");
    switch (operation.op) {
      case "add":
      case "replace":
        this.#write(path, value(), operation.op);
        break;
      case "remove":
        this.#remove(path);
        break;
      case "test":
        if (!jsonEqual(this.#read(path), value())) refuse("the value differs");
        break;
      case "copy":
      case "move": {
        const from = parsePointer(operation.from);
        const moved = this.#read(from);
        // What stands in two places must not be written in place again.
        if (operation.op === "copy") this.#copies.clear();
        else if (operation.path.startsWith(`${operation.from}/`)) refuse("a value cannot move into itself");
        else if (from.length) this.#remove(from);
        this.#write(path, moved, "add");
        break;
      }
      default:
        refuse("there is no such operation");
    }
  }

  #read(path: string[]): unknown {
    return path.reduce(child, this.root);
  }

  #write(path: string[], value: unknown, op: "add" | "replace"): void {
    checkDepth(value, this.#jsonDepth, path.length);
    const key = path.at(-1);
    if (key === undefined) {
      this.root = value;
      return;
    }
    const parent = this.#parentOf(path);
    if (op === "replace") child(parent, key);
    if (op === "replace" || !Array.isArray(parent)) put(parent, key, value);
    else parent.splice(key === "-" ? parent.length : indexIn(key, parent.length + 1), 0, value);
  }

  #remove(path: string[]): void {
    const key = path.at(-1) ?? refuse("the whole document cannot be removed");
    const parent = this.#parentOf(path);
    child(parent, key);
    if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  }

  #parentOf(path: string[]): Container {
    let parent = this.#writable(this.root);
    this.root = parent;
    for (const key of path.slice(0, -1)) {
      const next = this.#writable(child(parent, key));
      put(parent, key, next);
      parent = next;
    }
    return parent;
  }

  #writable(value: unknown): Container {
    if (this.#copies.has(value)) return value as Container;
    if (typeof value !== "object" || value === null) refuse("its parent is not an object or an array");
    const copy = Array.isArray(value) ? value.slice() : { ...value };
    this.#copies.add(copy);
    return copy;
  }
}

/**
 * Applies an RFC 6902 patch, whole or not at all. The input is left alone, and whatever the patch does not touch keeps
 * its identity in the result.
 */
export function applyPatch(
  document: unknown,
  patch: readonly PatchOperation[],
  jsonDepth = STREAM_LIMITS.jsonDepth,
): unknown {
  const draft = new Draft(document, jsonDepth);
  for (const operation of patch) {
    try {
      draft.apply(operation);
    } catch (error) {
      if (!(error instanceof VitrineError)) throw error;
      throw new VitrineError(error.code, `Cannot ${operation.op} "${operation.path}": ${error.message}.`);
    }
  }
  return draft.root;
}

/** Rewrites each `replace` of a key that an object lacks as the `add` that was meant. */
export function replaceAsAdd(document: unknown, patch: readonly PatchOperation[], jsonDepth: number): PatchOperation[] {
  const draft = new Draft(document, jsonDepth);
  return patch.map((operation) => {
    const inObject = () => isObject(parsePointer(operation.path).slice(0, -1).reduce(child, draft.root));
    const meant = operation.op === "replace" && inObject() ? { ...operation, op: "add" as const } : operation;
    draft.apply(meant);
    return meant;
  });
}
