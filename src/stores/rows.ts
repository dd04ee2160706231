// What the SQL stores read back, under the same column names.
import type { StoredThread, ThreadHead, ThreadRecord } from "./thread-store.ts";

export interface HeadRow {
  owner: string;
  agent_id: string;
  thread_id: string;
  key: string;
  cursor: number | string;
  title: string | null;
  archived: number | boolean;
  created_at: number | string;
  updated_at: number | string;
  run: string | null;
  expired: number | boolean | null;
  stop: number | boolean;
}

export interface ContentRow {
  standing: string | null;
  state: string | null;
  /** How many messages there are in all. */
  count: number;
  messages: string[];
  tail: string[];
}

export function toHead(row: HeadRow): ThreadHead {
  return {
    owner: row.owner,
    agentId: row.agent_id,
    threadId: row.thread_id,
    key: row.key,
    cursor: Number(row.cursor),
    title: row.title ?? undefined,
    archived: Boolean(row.archived),
    createdAt: Number(row.created_at),
    updatedAt: Number(row.updated_at),
    lease:
      row.run === null
        ? undefined
        : { runId: row.run, isExpired: Boolean(row.expired), isAskedToStop: Boolean(row.stop) },
  };
}

export function toThread(head: HeadRow, { standing, state, count, messages, tail }: ContentRow): StoredThread {
  const snapshot = standing && {
    messages: messages.map((json) => JSON.parse(json)),
    state: JSON.parse(state ?? "{}"),
    standing: JSON.parse(standing),
  };
  return { ...toHead(head), snapshot: snapshot || undefined, older: count - messages.length, tail };
}

export const toRecord = ({ id, json }: { id: string; json: string }): ThreadRecord => ({
  id,
  fields: JSON.parse(json),
});
