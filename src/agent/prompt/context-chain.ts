import { randomId } from "../../protocol/random-id.ts";
import { type ContextChange, diffEntries, isWorthReplacing } from "./app-context.ts";
import type { HistoryEntry } from "./history.ts";
import type { PromptLog } from "./prompt-log.ts";

/** A snapshot of the app's context and the changes that follow it, oldest first. */
export type ContextChain = readonly ContextChange[];

/**
 * Loads the chain that ends at the latest change in `history`. It is empty if that no longer holds its snapshot, as
 * after `trimHistory`, or if it was made for another user of a shared thread.
 */
export async function loadContextChain(
  log: PromptLog,
  history: readonly HistoryEntry[],
  userId: string | undefined,
): Promise<ContextChain> {
  const indexes = new Map(history.map(({ id }, index) => [id, index]));
  const getIndex = ({ anchorId }: { anchorId: string }) => indexes.get(anchorId) ?? -1;
  const sortByAnchor = <T extends { anchorId: string }>(records: readonly T[]) =>
    records.filter((record) => getIndex(record) >= 0).sort((a, b) => getIndex(a) - getIndex(b));

  const snapshot = sortByAnchor(await log.list("snapshots")).at(-1);
  if (!snapshot || snapshot.userId !== userId) return [];
  const chain: ContextChange[] = [];
  for (const change of sortByAnchor(await log.list(`changes:${snapshot.id}`)).reverse())
    if (!chain.length || chain.at(-1)?.baseId === change.id) chain.push(change);
  return chain.at(-1)?.id === snapshot.id ? chain.reverse() : [];
}

export interface ContextUpdate {
  readonly history: readonly HistoryEntry[];
  readonly userId: string | undefined;
  readonly values: ReadonlyMap<string, string>;
  /** The index in `history` of the latest reply that compacted it, or -1. The model no longer reads what precedes that. */
  readonly compactionIndex: number;
}

/** Attaches to the end of the history whatever of `values` the model does not know, and returns the new chain. */
export async function extendContextChain(
  log: PromptLog,
  chain: ContextChain,
  update: ContextUpdate,
): Promise<ContextChain> {
  const { history, userId, values, compactionIndex } = update;
  const compactedIds = new Set(history.slice(0, Math.max(0, compactionIndex)).map(({ id }) => id));
  const visible = chain.filter(({ anchorId }) => !compactedIds.has(anchorId));
  const entries = diffEntries(visible, values);
  if (!entries.length) return chain;

  const link = { id: randomId(), anchorId: (history.at(-1) as HistoryEntry).id };
  const [snapshot] = chain;
  if (snapshot && !isWorthReplacing([...visible, { entries }], values)) {
    const change = { ...link, baseId: chain.at(-1)?.id, isComplete: !visible.length, entries };
    await log.append(`changes:${snapshot.id}`, change);
    return [...chain, change];
  }
  const change = { ...link, isComplete: true, entries: diffEntries([], values) };
  await log.append("snapshots", { ...link, userId });
  await log.append(`changes:${link.id}`, change);
  return [change];
}
