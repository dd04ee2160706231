import { cached } from "../protocol/cached.ts";
import { isObject, type JsonObject, jsonEqual, own } from "../protocol/json.ts";

/** What an item is known by when it moves: its `id`, or failing that its whole value. */
function identity(item: unknown): string {
  return JSON.stringify(isObject(item) && item.id !== undefined ? [item.id] : { item });
}

function append<K, V>(lists: Map<K, V[]>, key: K, value: V): void {
  cached(lists, key, () => []).push(value);
}

/** For each item of `edited`, the index in `base` of the item that it came from, if any. */
function origins(base: unknown[], edited: unknown[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  for (let index = base.length - 1; index >= 0; index--) append(places, identity(base[index]), index);
  const found = edited.map((item) => places.get(identity(item))?.pop());
  const taken = new Set(found);
  // An item with no id that matches nothing is an edit of the one that stood in its place, if that is gone.
  let previous = -1;
  return found.map((origin, index) => {
    const item = edited[index];
    const next = previous + 1;
    const inPlace = next < base.length && !taken.has(next) && !(isObject(item) && item.id !== undefined);
    const from = origin ?? (inPlace ? next : undefined);
    taken.add(from);
    previous = from ?? previous;
    return from;
  });
}

/** One side's list, as its items with their origins. */
function sideOf(base: unknown[], items: unknown[]) {
  const from = origins(base, items);
  const kept = from.filter((origin) => origin !== undefined);
  return {
    entries: items.map((item, index) => ({ item, origin: from[index] })),
    versions: new Map(from.map((origin, index) => [origin, items[index]])),
    reordered: kept.some((origin, index) => origin < (kept[index - 1] ?? 0)),
  };
}

function mergeLists(base: unknown[], myItems: unknown[], theirItems: unknown[]): unknown[] {
  const [mine, theirs] = [sideOf(base, myItems), sideOf(base, theirItems)];
  const [leader, follower] = theirs.reordered && !mine.reordered ? [theirs, mine] : [mine, theirs];
  const leaderAdded = new Set(
    leader.entries.flatMap(({ item, origin }) => (origin === undefined ? identity(item) : [])),
  );

  // One side's order stands. What the other added goes behind the item that it followed there.
  const behind = new Map<number, unknown[]>();
  let anchor = -1;
  for (const { item, origin } of follower.entries) {
    if (origin !== undefined) anchor = leader.versions.has(origin) ? origin : anchor;
    else if (!leaderAdded.has(identity(item))) append(behind, anchor, item);
  }
  const rest = leader.entries.flatMap(({ item, origin }) => {
    if (origin === undefined) return [item];
    if (!follower.versions.has(origin)) return [];
    return [
      mergeState(base[origin], mine.versions.get(origin), theirs.versions.get(origin)),
      ...(behind.get(origin) ?? []),
    ];
  });
  return [...(behind.get(-1) ?? []), ...rest];
}

function mergeObjects(base: JsonObject, mine: JsonObject, theirs: JsonObject): JsonObject {
  const merged = Object.keys({ ...theirs, ...mine }).map((key) => [
    key,
    mergeState(own(base, key), own(mine, key), own(theirs, key)),
  ]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/**
 * Joins two edits of one state: the person's (`mine`) and the agent's (`theirs`). Where both changed the same value,
 * the person wins. A part that only one side touched keeps that side's identity.
 */
export function mergeState(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (theirs === base) return mine;
  if (jsonEqual(mine, base)) return theirs;
  if (jsonEqual(theirs, base)) return mine;
  if (isObject(mine) && isObject(theirs)) return mergeObjects(isObject(base) ? base : {}, mine, theirs);
  if (Array.isArray(mine) && Array.isArray(theirs)) return mergeLists(Array.isArray(base) ? base : [], mine, theirs);
  return mine;
}
