import { coded, VitrineError } from "../protocol/errors.ts";
import { overLimit } from "../protocol/limits.ts";
import { addressKey, type ThreadAddress, type ThreadHead, type ThreadStore } from "../stores/thread-store.ts";
import { Audience } from "./audience.ts";
import { guarded } from "./guarded-store.ts";
import type { Settings } from "./options.ts";
import { INTERRUPTED, type Run } from "./run.ts";
import { isStale, type LogHost, ThreadLog } from "./thread-log.ts";

interface Held {
  run: Run;
  log: ThreadLog;
}

/** A lease is renewed this many times in its life. */
const RENEWALS = 5;
/** How many orphans, or old threads, are seen to at once. */
const BATCH = 200;
const PRUNE_EVERY_MS = 3_600_000;
const DAY_MS = 86_400_000;

/**
 * This process's place among those that share a store. It holds the leases of its runs, ends the runs whose process is
 * gone, and tells its readers of what the others write.
 */
export class Instance implements LogHost {
  readonly store: ThreadStore;
  readonly settings: Settings;
  readonly audience: Audience;
  /** By key. */
  readonly #held = new Map<string, Held>();
  /** The runs that ended here with nothing written, by key. There is no need to wait for their leases. */
  readonly #abandoned = new Map<string, string>();
  readonly #runsByOwner = new Map<string, number>();
  readonly #stopWatching: () => void;
  readonly #timers: ReturnType<typeof setInterval>[];
  #prunedAt = -Infinity;

  constructor(store: ThreadStore, settings: Settings) {
    this.store = guarded(store);
    this.settings = settings;
    this.audience = new Audience({
      store: this.store,
      recover: (head) => this.recover(head),
      report: settings.onError,
    });
    this.#stopWatching = store.watch((keys) => this.#look(keys && new Set(keys)).catch(settings.onError));
    // Apart, so that no other chore can make a renewal late.
    this.#timers = [() => this.#renew(), () => this.#tidy()].map((chore) => this.#repeat(chore));
  }

  publish(address: string, cursor: number, events: string): void {
    for (const follower of this.audience.of(address)) follower.offer(cursor, events);
  }

  held(key: string): Held | undefined {
    return this.#held.get(key);
  }

  /** Opens a thread. A run in it that has lost its process is ended first. */
  async open(address: ThreadAddress): Promise<ThreadLog> {
    const thread = await this.store.load(address);
    const log = new ThreadLog(this, address, thread);
    if (!thread || !this.#isOrphan(thread)) return log;
    try {
      await log.append([INTERRUPTED]);
      this.#abandoned.delete(thread.key);
      this.settings.log({
        level: "warn",
        message: `The run "${thread.lease?.runId}" lost its server, and is marked interrupted.`,
      });
      return log;
    } catch (error) {
      if (!isStale(error)) throw error;
      return this.open(address);
    }
  }

  /** Resolves to whether the thread's run had lost its process. */
  async recover(head: ThreadHead): Promise<boolean> {
    return this.#isOrphan(head) && Boolean(await this.open(head));
  }

  /** Counts a run against its owner's limit, until the returned function is called. */
  async reserve(owner: string): Promise<() => void> {
    const { concurrentRuns } = this.settings.limits;
    const change = (by: number) => {
      const count = (this.#runsByOwner.get(owner) ?? 0) + by;
      if (count) this.#runsByOwner.set(owner, count);
      else this.#runsByOwner.delete(owner);
    };
    const everywhere = await this.store.countRuns(owner);
    if (Math.max(everywhere, this.#runsByOwner.get(owner) ?? 0) >= concurrentRuns)
      throw new VitrineError(
        "too_many_runs",
        overLimit("The number of runs at once", "concurrentRuns", concurrentRuns).message,
      );
    change(1);
    return () => change(-1);
  }

  /** Keeps a run's lease until it is done. */
  async hold(run: Run, log: ThreadLog): Promise<void> {
    const key = log.key as string;
    this.#held.set(key, { run, log });
    const failure = await run.done;
    if (this.#held.get(key)?.run === run) this.#held.delete(key);
    if (!failure) return;
    const followers = [...this.audience.of(log.address)];
    // It was replaced while it was paused, and the store has the end that it was given.
    if (isStale(failure)) for (const follower of followers) follower.catchUp();
    else {
      this.settings.onError(failure);
      this.#abandoned.set(key, run.id);
      for (const follower of followers) follower.fail(failure);
    }
  }

  /** Ends the streams, and with that the store. The runs are over by now. */
  async close(): Promise<void> {
    for (const timer of this.#timers) clearInterval(timer);
    this.#stopWatching();
    for (const follower of this.audience.all) follower.close();
    await this.store.close();
  }

  #isOrphan({ key, lease }: ThreadHead): boolean {
    if (!lease || this.#held.get(key)?.run.id === lease.runId) return false;
    return lease.isExpired || this.#abandoned.get(key) === lease.runId;
  }

  /** A chore that fails is reported once, and not again until it has worked. */
  #repeat(chore: () => Promise<void>): ReturnType<typeof setInterval> {
    let [isBusy, hasFailed] = [false, false];
    const timer = setInterval(async () => {
      if (isBusy) return;
      isBusy = true;
      const error = await chore().catch((cause) => coded(cause, "internal_error"));
      if (error && !hasFailed) this.settings.onError(error);
      [isBusy, hasFailed] = [false, Boolean(error)];
    }, this.settings.leaseMs / RENEWALS);
    timer.unref?.();
    return timer;
  }

  async #renew(): Promise<void> {
    const runs = [...this.#held].map(([key, { run }]) => ({ key, runId: run.id }));
    if (runs.length) await this.store.renew(runs, this.settings.leaseMs);
  }

  async #tidy(): Promise<void> {
    await this.#look();
    for (const key of [...this.#abandoned.keys()]) {
      const head = await this.store.find(key);
      if (head) await this.recover(head);
      this.#abandoned.delete(key);
    }
    await Promise.all((await this.store.orphans(BATCH)).map((head) => this.recover(head)));
    await this.#prune();
  }

  async #prune(): Promise<void> {
    const { retentionDays } = this.settings;
    if (retentionDays === undefined || Date.now() - this.#prunedAt < PRUNE_EVERY_MS) return;
    const count = await this.store.prune(Math.round(Date.now() - retentionDays * DAY_MS), BATCH);
    if (count < BATCH) this.#prunedAt = Date.now();
    if (count) this.settings.log({ level: "info", message: `Deleted ${count} threads that were past retentionDays.` });
  }

  /** Looks how the threads that matter here stand in the store: all of them, or those with `keys`. */
  async #look(keys?: ReadonlySet<string>): Promise<void> {
    const held = [...this.#held].flatMap(([key, held]) => (keys?.has(key) === false ? [] : held));
    const followers = this.audience.all.filter(({ key, address }) => keys?.has(key ?? address.threadId) ?? true);
    const addresses = [...held.map(({ log }) => log.address), ...followers.map(({ address }) => address)];
    if (!addresses.length) return;
    const distinct = new Map(addresses.map((address) => [addressKey(address), address]));
    const heads = new Map((await this.store.heads([...distinct.values()])).map((head) => [addressKey(head), head]));
    for (const { run, log } of held) {
      const lease = heads.get(addressKey(log.address))?.lease;
      if (lease?.runId !== run.id || lease.isAskedToStop) run.stop();
    }
    for (const follower of followers) {
      const head = heads.get(addressKey(follower.address));
      // Its own runs reach a follower as they are stored.
      if (!head || this.#held.get(head.key)?.run.id !== (head.lease?.runId ?? null)) follower.compare(head);
    }
  }
}
