import { VitrineError } from "../protocol/errors.ts";
import { tryParse } from "../protocol/json.ts";
import type { Page, ThreadList, ThreadSummary } from "../protocol/runtime-wire.ts";
import type { ThreadExport } from "../protocol/thread-export.ts";
import type { Message } from "../protocol/types.ts";
import type { ThreadAddress, ThreadHead, ThreadQuery } from "../stores/thread-store.ts";
import { readFile, withFiles } from "./files.ts";
import type { Instance } from "./instance.ts";
import { pageBefore } from "./pages.ts";
import { summarise } from "./records.ts";
import type { Runner } from "./runner.ts";
import { ThreadLog } from "./thread-log.ts";

function summaryOf({ threadId, agentId, key, title, archived, createdAt, updatedAt }: ThreadHead): ThreadSummary {
  const [created, updated] = [createdAt, updatedAt].map((time) => new Date(time).toISOString()) as [string, string];
  return { id: threadId, agentId, key, name: title ?? "", archived, createdAt: created, updatedAt: updated };
}

function readCursor(cursor: string): ThreadQuery["after"] {
  const [updatedAt, key] = [tryParse(cursor)].flat();
  if (Number.isSafeInteger(updatedAt) && typeof key === "string" && !key.includes("\0"))
    return { updatedAt: updatedAt as number, key };
  throw new VitrineError("invalid_request", "The cursor must be the nextCursor of an earlier page.");
}

/** The same for a thread that is someone else's as for one that never was. */
export const noThread = (): VitrineError => new VitrineError("not_found", "There is no such thread.");

/** What can be done with threads beside running them. */
export class Library {
  readonly #instance: Instance;
  readonly #runner: Runner;

  constructor(instance: Instance, runner: Runner) {
    this.#instance = instance;
    this.#runner = runner;
  }

  async list({
    cursor,
    limit,
    archived: kinds,
    ...query
  }: Omit<ThreadQuery, "after" | "archived"> & {
    archived: boolean[];
    cursor?: string | undefined;
  }): Promise<ThreadList> {
    const page = { ...query, after: cursor ? readCursor(cursor) : undefined, limit: limit + 1 };
    const lists = await Promise.all(kinds.map((archived) => this.#instance.store.list({ ...page, archived })));
    const heads = lists.flat();
    if (lists.length > 1) heads.sort((a, b) => b.updatedAt - a.updatedAt || (a.key < b.key ? 1 : -1));
    const last = heads.length > limit ? heads[limit - 1] : undefined;
    return {
      threads: heads.slice(0, limit).map(summaryOf),
      nextCursor: last ? JSON.stringify([last.updatedAt, last.key]) : null,
    };
  }

  async update(
    address: ThreadAddress,
    changes: { title?: string | undefined; archived?: boolean | undefined },
  ): Promise<ThreadSummary> {
    await this.#instance.store.update((await this.#head(address)).key, changes);
    return summaryOf(await this.#head(address));
  }

  async delete(address: ThreadAddress): Promise<void> {
    const { key } = await this.#head(address);
    await this.#runner.stop(address);
    await this.#instance.store.delete(key);
    for (const follower of this.#instance.audience.of(address)) follower.catchUp();
  }

  async export(address: ThreadAddress): Promise<ThreadExport> {
    const thread = await this.#instance.store.load(address);
    if (!thread) throw noThread();
    const { transcript, state } = new ThreadLog(this.#instance, address, thread).fold;
    const messages = await withFiles(this.#instance.store, thread.key, transcript.list);
    return {
      format: 1,
      ...summaryOf(thread),
      messages,
      state,
      ...summarise(await this.#instance.store.records(thread.key)),
    };
  }

  async history(address: ThreadAddress, before: number, size: number): Promise<Page> {
    return pageBefore(this.#instance.store, (await this.#head(address)).key, before, size);
  }

  async file(address: ThreadAddress, hash: string): Promise<string> {
    const data = await readFile(this.#instance.store, (await this.#head(address)).key, hash);
    if (data === undefined) throw new VitrineError("not_found", "The thread has no such file.");
    return data;
  }

  /** A thread's messages as they are now. It changes nothing. */
  async messages(address: ThreadAddress): Promise<readonly Message[]> {
    const [head] = await this.#instance.store.heads([address]);
    const live = head && this.#instance.held(head.key)?.log;
    return (live ?? new ThreadLog(this.#instance, address, await this.#instance.store.load(address))).snapshot.messages;
  }

  async #head(address: ThreadAddress): Promise<ThreadHead> {
    const [head] = await this.#instance.store.heads([address]);
    if (!head) throw noThread();
    return head;
  }
}
