import { DATA_NOTICE, formatDataBlock, wrapAppContext } from "../../protocol/context-prompt.ts";
import { createPatch } from "../../protocol/json-diff.ts";
import { applyPatch } from "../../protocol/json-patch.ts";
import { parseJson, STREAM_LIMITS } from "../../protocol/limits.ts";
import type { ContextEntry, PatchOperation } from "../../protocol/types.ts";

/** An entry's new value, a patch to its previous value or, with neither, its removal. */
type EntryChange = { readonly name: string; readonly value?: string; readonly patch?: PatchOperation[] };

/** The changes to the app's context and the shared state that one request reported to the model. */
export interface ContextChange {
  readonly id: string;
  /** The history entry that it is attached to. */
  readonly anchorId: string;
  /** The change that precedes it. A snapshot has none. */
  readonly baseId?: string | undefined;
  /** Whether `entries` has every value whole. */
  readonly isComplete: boolean;
  readonly entries: readonly EntryChange[];
}

/** Indexes the first change of a chain, so that superseded chains need not be loaded. */
export interface ContextSnapshot extends Pick<ContextChange, "id" | "anchorId"> {
  readonly userId: string | undefined;
}

type Changes = readonly Pick<ContextChange, "entries">[];

const STATE_NAME = "The state that you share with the application";

const CHANGE_NOTICE = `${DATA_NOTICE} A later <data> block replaces or patches the one with the same "about".`;

/** Past this many characters of superseded values, or the size of the current ones, a new snapshot replaces them. */
const MAX_SUPERSEDED_LENGTH = 50_000;

export function includesState(changes: Changes): boolean {
  return changes.some(({ entries }) => entries.some(({ name }) => name === STATE_NAME));
}

/** Keys the entries by description, with a number on each repeated one. An undefined `state` is left out. */
export function listContextValues(context: readonly ContextEntry[], state: unknown): Map<string, string> {
  const values = new Map<string, string>();
  const counts = new Map([[STATE_NAME, 1]]);
  for (const { description, value } of context) {
    const count = (counts.get(description) ?? 0) + 1;
    counts.set(description, count);
    let name = count > 1 ? `${description} (${count})` : description;
    while (values.has(name)) name += "'";
    values.set(name, value);
  }
  return state === undefined ? values : values.set(STATE_NAME, JSON.stringify(state));
}

/** Parses `text` if serializing the result gives `text` again. A patch could misstate other JSON, such as a 64-bit id. */
function parseCanonicalJson(text: string): unknown {
  try {
    const value = parseJson(text, STREAM_LIMITS.jsonDepth);
    return JSON.stringify(value) === text ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `text` is absent after a patch, and `json` is undefined for a value that cannot be patched. */
function replayChanges(changes: Changes): Map<string, { text?: string; json: unknown }> {
  const values = new Map<string, { text?: string; json: unknown }>();
  for (const { name, value, patch } of changes.flatMap(({ entries }) => entries)) {
    if (patch) values.set(name, { json: applyPatch(values.get(name)?.json, patch) });
    else if (value !== undefined) values.set(name, { text: value, json: parseCanonicalJson(value) });
    else values.delete(name);
  }
  return values;
}

/** Returns the entries that bring a model that has read `previousChanges` to `values`. */
export function diffEntries(previousChanges: Changes, values: ReadonlyMap<string, string>): EntryChange[] {
  const known = replayChanges(previousChanges);
  const changes: EntryChange[] = [...known.keys().filter((name) => !values.has(name))].map((name) => ({ name }));
  for (const [name, value] of values) {
    const previous = known.get(name);
    if (previous?.text === value) continue;
    const json = previous?.json === undefined ? undefined : parseCanonicalJson(value);
    const patch = json === undefined ? undefined : createPatch(previous?.json, json);
    if (patch?.length === 0) continue;
    changes.push(patch && JSON.stringify(patch).length < value.length ? { name, patch } : { name, value });
  }
  return changes;
}

function measureEntries(entries: readonly EntryChange[]): number {
  return entries.reduce(
    (sum, { name, value, patch }) => sum + name.length + (value ?? JSON.stringify(patch ?? [])).length,
    0,
  );
}

/** Whether `changes`, which lead to `values`, hold so much superseded text that one snapshot should replace them. */
export function isWorthReplacing(changes: Changes, values: ReadonlyMap<string, string>): boolean {
  const currentLength = measureEntries(diffEntries([], values));
  const totalLength = measureEntries(changes.flatMap(({ entries }) => entries));
  return totalLength - currentLength > Math.max(MAX_SUPERSEDED_LENGTH, currentLength);
}

export function formatContextChange({ isComplete, entries }: ContextChange): string {
  const blocks = entries.map(({ name: description, value, patch }) => {
    if (value !== undefined) return formatDataBlock({ description, value });
    return formatDataBlock(
      { description, value: patch ? JSON.stringify(patch) : "" },
      patch ? "json-patch" : "removed",
    );
  });
  return wrapAppContext(isComplete ? [CHANGE_NOTICE, ...blocks] : blocks);
}
