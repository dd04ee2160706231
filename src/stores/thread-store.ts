import type { Standing } from "../protocol/fold.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { Snapshot } from "../protocol/runtime-wire.ts";
import type { Message } from "../protocol/types.ts";

/** Thread ids are the client's choice, so they mean something only within one owner and agent. */
export interface ThreadAddress {
  readonly owner: string;
  readonly agentId: string;
  readonly threadId: string;
}

/** A run's claim to a thread. Its process renews it, so one that has expired means that the process is gone. */
export interface Lease {
  readonly runId: string;
  readonly isExpired: boolean;
  readonly isAskedToStop: boolean;
}

/** All of a thread but its content. Times are milliseconds since 1970. */
export interface ThreadHead extends ThreadAddress {
  /** Unique across owners, and never given out twice. It is the id that agents see, since some keep a memory under it. */
  readonly key: string;
  /** Each append adds one. */
  readonly cursor: number;
  /** Absent until the thread has a message. */
  readonly title: string | undefined;
  readonly archived: boolean;
  readonly createdAt: number;
  readonly updatedAt: number;
  readonly lease: Lease | undefined;
}

export interface StoredThread extends ThreadHead {
  /** The thread at its last checkpoint, if it has had one. */
  readonly snapshot: Snapshot | undefined;
  /** How many of that snapshot's first messages were left out. */
  readonly older: number;
  /** The `events` of each append since then. */
  readonly tail: readonly string[];
}

/** What changed in a snapshot since the last one, so that a run costs the same in a long thread as in a short one. */
export interface Checkpoint {
  /** How many leading messages are unchanged. */
  readonly keep: number;
  /** The messages after those. */
  readonly messages: readonly Message[];
  /** Absent if unchanged. */
  readonly state?: unknown;
  readonly standing: Standing;
}

/** A fact about a run or an approval. Later ones with the same `id` add to earlier ones. */
export interface ThreadRecord {
  readonly id: string;
  readonly fields: JsonObject;
}

export interface Append {
  /** The thread's cursor after this append. */
  readonly cursor: number;
  /** AG-UI events as JSON, one to a line. */
  readonly events: string;
  /** Takes the lease for a run, for `ms`. */
  readonly lease?: { readonly runId: string; readonly ms: number } | undefined;
  /** The thread after these events. It releases the lease. */
  readonly checkpoint?: Checkpoint | undefined;
  readonly records?: readonly ThreadRecord[] | undefined;
  /** For a thread that has none. */
  readonly title?: string | undefined;
}

export interface ThreadQuery {
  readonly owner: string;
  readonly agentId: string;
  readonly archived: boolean;
  /** Part of the title, in any case. */
  readonly search: string;
  /** The last thread of the page before. */
  readonly after?: Pick<ThreadHead, "updatedAt" | "key"> | undefined;
  readonly limit: number;
}

/**
 * Where threads live: for each, an append-only log of events and its latest snapshot. Any number of runtimes may share
 * one. `storeContract`, from `vitrine/testing`, checks an implementation.
 */
export interface ThreadStore {
  /** Makes an empty thread at `cursor`, unless that address is taken or that key ever was. Returns whether it did. */
  create(address: ThreadAddress, key: string, cursor: number): Promise<boolean>;
  /** Whether a thread has this key, or had it and was deleted. */
  hasKey(key: string): Promise<boolean>;
  /** The threads that exist of these, in any order. */
  heads(addresses: readonly ThreadAddress[]): Promise<ThreadHead[]>;
  find(key: string): Promise<ThreadHead | undefined>;
  /** A thread as it was at one moment, with all of its messages or the `last` so many. */
  load(address: ThreadAddress, last?: number): Promise<StoredThread | undefined>;
  /** The snapshot's messages from position `start` up to `end`. */
  messages(key: string, start: number, end: number): Promise<Message[]>;
  /** The `events` of up to `limit` appends, from the one directly after `cursor`. None if there is no such append. */
  read(key: string, cursor: number, limit: number): Promise<string[]>;
  /** Oldest first: all, or those with one id. */
  records(key: string, id?: string): Promise<ThreadRecord[]>;
  /**
   * Stores all of an append and resolves to true, once it would survive the end of this process. If the thread is not
   * at the cursor before it, stores nothing and resolves to false. That is the fence: whoever has been replaced is behind.
   */
  append(key: string, append: Append): Promise<boolean>;

  /** Extends the leases that these runs still hold, to `ms` from now. */
  renew(runs: readonly { key: string; runId: string }[], ms: number): Promise<void>;
  askToStop(key: string, runId: string): Promise<void>;
  /** How many of an owner's threads have a lease that has not expired. */
  countRuns(owner: string): Promise<number>;
  /** Threads whose lease has expired. */
  orphans(limit: number): Promise<ThreadHead[]>;

  /** Threads with a title, by `updatedAt` and then `key`, highest first. An append with a lease or a checkpoint is an update. */
  list(query: ThreadQuery): Promise<ThreadHead[]>;
  update(key: string, changes: { title?: string | undefined; archived?: boolean | undefined }): Promise<void>;
  /** Removes all of a thread but the fact that its key is used. */
  delete(key: string): Promise<void>;
  /** Deletes up to `limit` threads with no lease that were last updated before `time`. Returns how many. */
  prune(time: number, limit: number): Promise<number>;

  /**
   * Tells of threads that another process may have appended to, deleted or asked to stop: by key, or with no keys if it
   * could be any. It only makes readers quicker, and may miss some. Returns a function that stops it.
   */
  watch(listener: (keys?: readonly string[]) => void): () => void;
  close(): Promise<void>;
}

export function addressKey({ owner, agentId, threadId }: ThreadAddress): string {
  return JSON.stringify([owner, agentId, threadId]);
}
