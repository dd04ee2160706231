import { cached } from "../protocol/cached.ts";
import { MAX_FOLLOWED, type Update } from "../protocol/runtime-wire.ts";
import type { Connection } from "./connection.ts";
import { receive, refresh } from "./news.ts";
import { readFrames } from "./read-events.ts";
import type { ThreadModel } from "./thread-model.ts";

/** Over HTTP/1.1 a browser has six connections to a server, for all of its tabs. This many of them follow threads. */
const SLOTS = 2;
const TICK_MS = 200;
/** How often a thread with no stream is asked after: while it runs, while it is idle, and in a hidden tab. */
const POLL_MS = { running: TICK_MS, idle: 1000, hidden: 10_000 };
const MAX_BACK_OFF_MS = 15_000;
/** How long a thread that nobody subscribes to is followed after it was last read. */
const READ_MS = 10_000;

const isHidden = () => globalThis.document?.hidden === true;

/** Does `work` if one of the browser's slots is free. Where tabs cannot share locks, each visible one has a stream. */
async function withSlot(work: () => Promise<void>): Promise<void> {
  const locks = globalThis.document && navigator.locks;
  if (!locks) return work();
  for (let slot = 0; slot < SLOTS; slot++)
    if (await locks.request(`vitrine:follow:${slot}`, { ifAvailable: true }, (lock) => lock && work().then(() => true)))
      return;
}

/** When to try something again. Each failure doubles the wait. */
class Schedule {
  #failures = 0;
  #last = Date.now();
  #isGoing = false;

  run(everyMs: number, work: () => Promise<unknown>): void {
    const wait = Math.max(everyMs, this.#failures && Math.min(250 * 2 ** this.#failures, MAX_BACK_OFF_MS));
    if (this.#isGoing || Date.now() - this.#last < wait) return;
    this.#isGoing = true;
    const end = (failures: number) => {
      [this.#failures, this.#last, this.#isGoing] = [failures, Date.now(), false];
    };
    work().then(
      () => end(0),
      () => end(this.#failures + 1),
    );
  }
}

/** Keeps a client's idle threads up to date with what other tabs, devices and the server do: by one stream, or by asking. */
class Following {
  readonly #connection: Connection;
  readonly #threads = new Map<ThreadModel, Schedule>();
  readonly #readTimes = new WeakMap<ThreadModel, number>();
  readonly #streaming = new Schedule();
  #stream: { threads: ThreadModel[]; hangUp: AbortController; isOpen: boolean } | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(connection: Connection) {
    this.#connection = connection;
  }

  /** It is dropped again once nobody is interested. */
  add(thread: ThreadModel): void {
    cached(this.#threads, thread, () => new Schedule());
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    // Following must not keep a script from ending.
    this.#timer.unref?.();
  }

  #tick(): void {
    const isLive = ({ isWatched, replica }: ThreadModel) => isWatched || replica.liveRun !== undefined;
    for (const thread of this.#threads.keys()) {
      // The clock is read here and not in the thread's getters, which also run during a server render.
      if (thread.wasRead) this.#readTimes.set(thread, Date.now());
      thread.wasRead = false;
      thread.isFollowed = isLive(thread) || Date.now() - (this.#readTimes.get(thread) ?? 0) < READ_MS;
      if (!thread.isFollowed) this.#threads.delete(thread);
    }
    // A turn has a stream of its own.
    const idle = [...this.#threads].filter(([{ turns }]) => !turns.peek());
    const wanted = isHidden()
      ? []
      : idle
          .map(([thread]) => thread)
          .filter(isLive)
          .slice(0, MAX_FOLLOWED);
    const stream = this.#stream;
    if (stream && (stream.threads.length !== wanted.length || stream.threads.some((thread, i) => thread !== wanted[i])))
      stream.hangUp.abort();
    if (wanted.length) this.#streaming.run(0, () => withSlot(() => this.#listen(wanted)));

    for (const [thread, schedule] of idle) {
      if (stream?.isOpen && stream.threads.includes(thread) && thread.link.standing === "in-step") continue;
      const everyMs = POLL_MS[isHidden() ? "hidden" : thread.replica.liveRun ? "running" : "idle"];
      if (!thread.link.isBusy)
        schedule.run(thread.link.standing !== "in-step" && !thread.error.get() ? 0 : everyMs, () => refresh(thread));
    }
    if (this.#threads.size) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  async #listen(threads: ThreadModel[]): Promise<void> {
    const stream = { threads, hangUp: new AbortController(), isOpen: false };
    const body = {
      threads: threads.map(({ link }) => ({ ...link.ids, cursor: link.cursor })),
      page: threads[0]?.link.pageSize,
    };
    this.#stream = stream;
    try {
      const response = await this.#connection.request("/follow", body, { signal: stream.hangUp.signal });
      stream.isOpen = true;
      await readFrames<Update>(response, (update) => receive(threads[update.thread] as ThreadModel, update));
    } catch (error) {
      if (!stream.hangUp.signal.aborted) throw error;
    } finally {
      this.#stream = undefined;
    }
  }
}

const all = new WeakMap<Connection, Following>();

export function follow(thread: ThreadModel): void {
  const { connection } = thread.link;
  cached(all, connection, () => new Following(connection)).add(thread);
}
