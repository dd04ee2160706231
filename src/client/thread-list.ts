import type { ThreadList, ThreadSummary } from "../protocol/runtime-wire.ts";
import type { ThreadExport } from "../protocol/thread-export.ts";
import type { ClientModel } from "./client.ts";

export interface ThreadQuery {
  agentId?: string | undefined;
  /** Lists the archived threads, and not the others. */
  archived?: boolean | undefined;
  /** Part of the name, in any case. */
  search?: string | undefined;
  /** The `nextCursor` of the page before. */
  cursor?: string | null | undefined;
  /** Default: 50. */
  limit?: number | undefined;
}

export interface StoredThreadIds {
  threadId: string;
  agentId?: string | undefined;
}

/** The caller's stored threads. Each method rejects with a `VitrineError` if it fails. */
export interface StoredThreads {
  /** The latest first. */
  list(query?: ThreadQuery): Promise<ThreadList>;
  update(ids: StoredThreadIds, changes: { name?: string; archived?: boolean }): Promise<ThreadSummary>;
  /** Stops its run, if it has one. There is no undo. */
  delete(ids: StoredThreadIds): Promise<void>;
  export(ids: StoredThreadIds): Promise<ThreadExport>;
}

export function storedThreads(client: ClientModel): StoredThreads {
  const at = ({ threadId, agentId }: StoredThreadIds, part = "") =>
    [`/threads/${encodeURIComponent(threadId)}${part}`, { agentId }] as const;
  const { connection } = client;
  return {
    list: (query = {}) => connection.ask("/threads", query),
    update: (ids, changes) => connection.ask(...at(ids), "PATCH", changes),
    export: (ids) => connection.ask(...at(ids, "/export")),
    async delete(ids) {
      await connection.ask(...at(ids), "DELETE");
      await client.forget(ids);
    },
  };
}
