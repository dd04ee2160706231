import { type Signal, signal } from "@preact/signals-core";
import { VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject, own, put } from "../protocol/json.ts";
import { STREAM_LIMITS } from "../protocol/limits.ts";

export type Path = readonly string[];
type Container = JsonObject | unknown[];

/** Who is reading what, as a tree that mirrors the data. */
interface Readers {
  value?: Signal<number>;
  keys?: Signal<number>;
  below?: Map<string, Readers>;
}

/** How far past its end an array may be written, so that one index cannot ask for millions of rows. */
const MAX_GAP = 10_000;

const isIndex = (key: string) => /^(0|[1-9]\d*)$/.test(key);
const isContainer = (value: unknown): value is Container => typeof value === "object" && value !== null;

/** The keys of a pointer. One with no leading slash starts from `scope`. */
export function toPath(pointer: string, scope: Path = []): Path {
  const keys = pointer
    .split("/")
    .flatMap((key) => (key && key !== "." ? key.replaceAll("~1", "/").replaceAll("~0", "~") : []));
  return pointer.startsWith("/") ? keys : [...scope, ...keys];
}

function at(value: unknown, key: string): unknown {
  if (Array.isArray(value)) return isIndex(key) ? value[Number(key)] : undefined;
  return isObject(value) ? own(value, key) : undefined;
}

function bump(tick: Signal<number> | undefined): void {
  if (tick) tick.value = tick.peek() + 1;
}

function tellChanges(readers: Readers | undefined, before: unknown, after: unknown): void {
  if (!readers || before === after) return;
  bump(readers.value);
  if (!(Array.isArray(before) && Array.isArray(after) && before.length === after.length)) bump(readers.keys);
  for (const [key, next] of readers.below ?? []) tellChanges(next, at(before, key), at(after, key));
}

/** A surface's data. A write costs the length of its path, and reaches only those who read what it changed. */
export class DataModel {
  #root: unknown = {};
  /** The containers that nobody else has seen, which can be written in place. */
  #private = new WeakSet<Container>();
  readonly #readers: Readers = {};

  /** The value at a path. It never changes afterwards, and the reader is subscribed to it. */
  get(path: Path): unknown {
    this.#track(path, "value");
    const value = path.reduce(at, this.#root);
    if (isContainer(value)) this.#private = new WeakSet();
    return value;
  }

  /** How many items an array has, or the keys of an object. The reader is subscribed to that alone. */
  keys(path: Path): number | string[] {
    this.#track(path, "keys");
    const value = path.reduce(at, this.#root);
    return Array.isArray(value) ? value.length : isObject(value) ? Object.keys(value) : 0;
  }

  /** Makes the containers that are missing. `undefined` deletes, and leaves an array its length. */
  set(path: Path, value: unknown): void {
    const before = path.reduce(at, this.#root);
    if (before === value) return;
    this.#checkWritable(path);
    if (!path.length) {
      this.#root = value ?? {};
      tellChanges(this.#readers, before, this.#root);
      return;
    }
    let parent = this.#writable(this.#root, "");
    let readers: Readers | undefined = this.#readers;
    this.#root = parent;
    for (const [depth, key] of path.entries()) {
      const nextKey = path[depth + 1];
      const next = nextKey === undefined ? value : this.#writable(at(parent, key), nextKey);
      bump(readers?.value);
      if (Array.isArray(parent) ? Number(key) >= parent.length : next === undefined || !Object.hasOwn(parent, key))
        bump(readers?.keys);
      if (next === undefined && !Array.isArray(parent)) delete parent[key];
      else put(parent, key, next);
      parent = next as Container;
      readers = readers?.below?.get(key);
    }
    tellChanges(readers, before, value);
  }

  #checkWritable(path: Path): void {
    const refuse = (reason: string) =>
      new VitrineError("invalid_ui", `Cannot set /${path.slice(0, 20).join("/")}: ${reason}.`);
    if (path.length > STREAM_LIMITS.jsonDepth) throw refuse("it is nested too deeply");
    let parent = this.#root;
    for (const [depth, key] of path.entries()) {
      parent ??= depth && isIndex(key) ? [] : {};
      if (!isContainer(parent)) throw refuse(`"${path[depth - 1]}" is not an object or a list`);
      if (Array.isArray(parent) && !(isIndex(key) && Number(key) <= parent.length + MAX_GAP))
        throw refuse(`the list has no place "${key}"`);
      parent = at(parent, key);
    }
  }

  #writable(value: unknown, nextKey: string): Container {
    if (isContainer(value) && this.#private.has(value)) return value;
    const copy = Array.isArray(value) ? value.slice() : isObject(value) ? { ...value } : isIndex(nextKey) ? [] : {};
    this.#private.add(copy);
    return copy;
  }

  #track(path: Path, what: "value" | "keys"): void {
    let readers = this.#readers;
    for (const key of path) {
      readers.below ??= new Map();
      const next = readers.below.get(key) ?? {};
      readers.below.set(key, next);
      readers = next;
    }
    readers[what] ??= signal(0);
    readers[what].value;
  }
}
