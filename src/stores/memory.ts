import type { Snapshot } from "../protocol/runtime-wire.ts";
import {
  addressKey,
  type Checkpoint,
  type ThreadAddress,
  type ThreadHead,
  type ThreadRecord,
  type ThreadStore,
} from "./thread-store.ts";

interface Kept {
  head: Omit<ThreadHead, "lease">;
  lease?: { runId: string; until: number; isAskedToStop: boolean } | undefined;
  snapshot?: Snapshot;
  log: string[];
  /** How many appends of the log the snapshot includes. */
  folded: number;
  records: ThreadRecord[];
}

function headOf({ head, lease }: Kept): ThreadHead {
  const { runId = "", until = 0, isAskedToStop = false } = lease ?? {};
  return { ...head, lease: lease && { runId, isAskedToStop, isExpired: until <= Date.now() } };
}

function advanced(before: Snapshot | undefined, { keep, messages, state, standing }: Checkpoint): Snapshot {
  const kept = before?.messages.slice(0, keep) ?? [];
  return {
    messages: [...kept, ...messages],
    state: state !== undefined ? state : before ? before.state : {},
    standing,
  };
}

type Rank = Pick<ThreadHead, "updatedAt" | "key">;
const newestFirst = (a: Rank, b: Rank) => b.updatedAt - a.updatedAt || Number(b.key > a.key) - Number(b.key < a.key);

/** Keeps threads in this process, and loses them with it. For tests, and for hosts without a disk. */
export function memoryStore(): ThreadStore {
  const byAddress = new Map<string, Kept>();
  const byKey = new Map<string, Kept | undefined>();
  const running = new Set<Kept>();
  const at = (address: ThreadAddress) => byAddress.get(addressKey(address));

  function remove(thread: Kept): void {
    byKey.set(thread.head.key, undefined);
    byAddress.delete(addressKey(thread.head));
    running.delete(thread);
  }

  return {
    async create({ owner, agentId, threadId }, key, cursor) {
      const [address, now] = [{ owner, agentId, threadId }, Date.now()];
      if (byKey.has(key) || at(address)) return false;
      const head = { ...address, key, cursor, title: undefined, archived: false, createdAt: now, updatedAt: now };
      const thread = { head, log: [], folded: 0, records: [] };
      byKey.set(key, thread);
      byAddress.set(addressKey(address), thread);
      return true;
    },
    hasKey: async (key) => byKey.has(key),
    heads: async (addresses) => addresses.flatMap((address) => at(address) ?? []).map(headOf),
    find: async (key) => [byKey.get(key) ?? []].flat().map(headOf)[0],
    async load(address, last = Infinity) {
      const thread = at(address);
      if (!thread) return undefined;
      const { snapshot, log, folded } = thread;
      const older = Math.max(0, (snapshot?.messages.length ?? 0) - last);
      const page = snapshot && { ...snapshot, messages: snapshot.messages.slice(older) };
      return { ...headOf(thread), snapshot: page, older, tail: log.slice(folded) };
    },
    messages: async (key, start, end) => byKey.get(key)?.snapshot?.messages.slice(start, end) ?? [],
    async read(key, cursor, limit) {
      const thread = byKey.get(key);
      const start = thread ? thread.log.length - (thread.head.cursor - cursor) : -1;
      return thread && start >= 0 ? thread.log.slice(start, start + limit) : [];
    },
    records: async (key, id) => byKey.get(key)?.records.filter((record) => (id ?? record.id) === record.id) ?? [],
    async append(key, { cursor, events, lease, checkpoint, records = [], title }) {
      const thread = byKey.get(key);
      if (thread?.head.cursor !== cursor - 1) return false;
      const { head } = thread;
      const updatedAt = lease || checkpoint ? Date.now() : head.updatedAt;
      thread.head = { ...head, cursor, updatedAt, title: head.title ?? title };
      thread.log.push(events);
      thread.records.push(...records);
      if (lease) {
        thread.lease = { runId: lease.runId, until: Date.now() + lease.ms, isAskedToStop: false };
        running.add(thread);
      }
      if (checkpoint) {
        Object.assign(thread, {
          snapshot: advanced(thread.snapshot, checkpoint),
          folded: thread.log.length,
          lease: undefined,
        });
        running.delete(thread);
      }
      return true;
    },

    async renew(runs, ms) {
      for (const { key, runId } of runs) {
        const lease = byKey.get(key)?.lease;
        if (lease?.runId === runId) lease.until = Date.now() + ms;
      }
    },
    async askToStop(key, runId) {
      const lease = byKey.get(key)?.lease;
      if (lease?.runId === runId) lease.isAskedToStop = true;
    },
    countRuns: async (owner) =>
      [...running].filter((thread) => thread.head.owner === owner && !headOf(thread).lease?.isExpired).length,
    orphans: async (limit) =>
      running
        .values()
        .map(headOf)
        .filter(({ lease }) => lease?.isExpired)
        .take(limit)
        .toArray(),

    list: async ({ owner, agentId, archived, search, after, limit }) =>
      byAddress
        .values()
        .filter(({ head }) => head.owner === owner && head.agentId === agentId && head.archived === archived)
        .map(headOf)
        .filter(
          (head) =>
            head.title?.toLowerCase().includes(search.toLowerCase()) && (!after || newestFirst(after, head) < 0),
        )
        .toArray()
        .sort(newestFirst)
        .slice(0, limit),
    async update(key, { title, archived }) {
      const thread = byKey.get(key);
      if (thread)
        thread.head = { ...thread.head, title: title ?? thread.head.title, archived: archived ?? thread.head.archived };
    },
    async delete(key) {
      const thread = byKey.get(key);
      if (thread) remove(thread);
    },
    async prune(time, limit) {
      const old = byAddress
        .values()
        .filter(({ head, lease }) => !lease && head.updatedAt < time)
        .take(limit)
        .toArray();
      old.forEach(remove);
      return old.length;
    },

    watch: () => () => {},
    async close() {},
  };
}
