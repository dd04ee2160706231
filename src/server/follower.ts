import { coded, VitrineError } from "../protocol/errors.ts";
import type { ThreadAddress, ThreadHead, ThreadStore } from "../stores/thread-store.ts";
import { loadLatest } from "./pages.ts";
import type { Sink } from "./sinks.ts";

export interface Following {
  address: ThreadAddress;
  sink: Sink;
  /** Where the reader is. With none, it is sent the history first. */
  cursor?: number | undefined;
  /** It ends once it has caught up, at the end of a run, or only with its feed. */
  until: "now" | "run-end" | "closed";
  /** How many messages of a history it wants. A reader that says so can take a history at any time. */
  pageSize?: number | undefined;
}

export interface FollowerHost {
  store: ThreadStore;
  /** Ends a thread's run if that has lost its process. */
  recover(head: ThreadHead): Promise<unknown>;
  report(error: VitrineError): void;
}

/** How many appends are read at once. */
const PAGE = 64;
/** Further behind than this, a history is less to send. */
const MAX_LAG = 2000;

function endsRun(events: string): boolean {
  const last = events.slice(events.lastIndexOf("\n") + 1);
  return last.includes('"RUN_') && /^RUN_(FINISHED|ERROR)$/.test(JSON.parse(last).type);
}

/**
 * Keeps one reader in step with one thread, with no gap and no repeat. While it keeps up it is handed each append as that
 * is stored. When it is slow, or the writer is another process, it reads from the store, so it holds nothing meanwhile.
 */
export class Follower {
  readonly address: ThreadAddress;
  /** The thread's, once that is known. */
  key: string | undefined;
  #cursor: number | undefined;
  #isReading = false;
  #mayBeBehind = false;
  #isOver = false;
  readonly #host: FollowerHost;
  readonly #following: Following;

  constructor(host: FollowerHost, following: Following) {
    this.#host = host;
    this.#following = following;
    this.address = following.address;
    this.#cursor = following.cursor;
    following.sink.feed.onClose(() => {
      this.#isOver = true;
    });
  }

  offer(cursor: number, events: string): void {
    if (!this.#isReading && this.#cursor === cursor - 1 && this.#following.sink.feed.hasRoom) this.#deliver(events);
    else this.catchUp();
  }

  /** Hears how the thread stands. */
  compare(head: ThreadHead | undefined): void {
    this.key = head?.key;
    if ((head?.cursor ?? 0) !== this.#cursor || head?.lease?.isExpired) this.catchUp();
  }

  catchUp(): void {
    this.#mayBeBehind = true;
    if (!this.#isReading) void this.#read();
  }

  fail(error: VitrineError): void {
    if (this.#isOver) return;
    this.#following.sink.fail(error);
    if (this.#following.until !== "closed") this.close();
  }

  close(): void {
    this.#following.sink.feed.close();
  }

  async #read(): Promise<void> {
    this.#isReading = true;
    try {
      while (this.#mayBeBehind && !this.#isOver) {
        await this.#following.sink.feed.room();
        this.#mayBeBehind = false;
        if (!this.#isOver) await this.#step();
      }
    } catch (cause) {
      const error = coded(cause, "internal_error", "The thread could not be read.");
      this.#host.report(error);
      // The run may be going on elsewhere. Our own client takes a cut stream for that, and comes back.
      if (this.#following.pageSize === undefined) this.fail(error);
      this.close();
    }
    this.#isReading = false;
  }

  async #step(): Promise<void> {
    const { until, sink, pageSize } = this.#following;
    const { store, recover } = this.#host;
    const [head] = await store.heads([this.address]);
    const target = head?.cursor ?? 0;
    const from = this.#cursor;
    this.key = head?.key;

    if (from !== target) {
      const isNear = head && from !== undefined && (pageSize === undefined || target - from <= MAX_LAG);
      const appends = isNear ? await store.read(head.key, from, PAGE) : [];
      if (!appends.length) await this.#sendHistory();
      for (const events of appends) if (sink.feed.hasRoom) this.#deliver(events);
      this.#mayBeBehind = true;
      // A live run would otherwise keep a reader that wants only what there is.
      if (until !== "now" || (this.#cursor as number) < target || head?.lease?.isExpired) return;
    }
    // Only now, so that the reader has the history even if nothing can be written.
    if (head?.lease && (await recover(head).catch((error) => this.fail(error)))) this.#mayBeBehind = true;
    else if (until === "now" || (until === "run-end" && !head?.lease)) this.close();
  }

  async #sendHistory(): Promise<void> {
    const { sink, pageSize } = this.#following;
    if (this.#cursor !== undefined && pageSize === undefined)
      throw new VitrineError("not_found", "The thread was deleted.");
    const thread = await loadLatest(this.#host.store, this.address, pageSize);
    this.#cursor = thread?.cursor ?? 0;
    sink.history(thread);
  }

  #deliver(events: string): void {
    const { sink, until } = this.#following;
    this.#cursor = (this.#cursor as number) + 1;
    sink.append(events, this.#cursor);
    if (until === "run-end" && endsRun(events)) this.close();
  }
}
