import type { Branching } from "../protocol/branches.ts";
import { hasCode, type Report, VitrineError } from "../protocol/errors.ts";
import { type Contribution, Fold } from "../protocol/fold.ts";
import { randomId } from "../protocol/random-id.ts";
import { CONTRIBUTION, type Snapshot } from "../protocol/runtime-wire.ts";
import type { AgentEvent, EventOf } from "../protocol/types.ts";
import {
  type Append,
  addressKey,
  type Checkpoint,
  type StoredThread,
  type ThreadAddress,
  type ThreadRecord,
  type ThreadStore,
} from "../stores/thread-store.ts";
import type { Settings } from "./options.ts";
import { isPageable } from "./pages.ts";
import { decided, runBegun, runEnded } from "./records.ts";
import { titleOf } from "./titles.ts";

/** What a log writes to, and who hears of each write once it is stored. */
export interface LogHost {
  store: ThreadStore;
  settings: Settings;
  publish(addressKey: string, cursor: number, events: string): void;
}

export function stale(): VitrineError {
  return new VitrineError("stale_thread", "The thread has changed since it was read. Connect to it, then try again.");
}

export const isStale = (error: unknown): boolean => hasCode(error, "stale_thread");

/** One stored thread, open for writing: its fold, kept in step with its log. A write throws `stale_thread` if it is not. */
export class ThreadLog {
  readonly address: ThreadAddress;
  readonly fold: Fold;
  cursor: number;
  key: string | undefined;
  title: string | undefined;
  /** Stored with the next write. */
  readonly records: ThreadRecord[] = [];
  /** Hears of a patch that was repaired. */
  onRepair: Report;
  /** The snapshot that the store has. */
  #stored: Snapshot;
  readonly #host: LogHost;
  readonly #addressKey: string;

  constructor(host: LogHost, address: ThreadAddress, thread: StoredThread | undefined) {
    const { strict, limits, onWarning, onError } = host.settings;
    this.#host = host;
    this.onRepair = onWarning;
    this.address = address;
    this.#addressKey = addressKey(address);
    this.key = thread?.key;
    this.title = thread?.title;
    this.cursor = thread?.cursor ?? 0;
    this.fold = new Fold({
      strict,
      jsonDepth: limits.jsonDepth,
      onWarning: (warning) => this.onRepair(warning),
      onError,
    });
    if (thread?.snapshot) this.fold.restore(thread.snapshot.messages, thread.snapshot.state, thread.snapshot.standing);
    this.#stored = this.snapshot;
    for (const line of thread?.tail.flatMap((events) => events.split("\n")) ?? []) this.fold.apply(JSON.parse(line));
  }

  get snapshot(): Snapshot {
    const { transcript, state, standing } = this.fold;
    return { messages: transcript.list, state, standing };
  }

  get isRunning(): boolean {
    return this.fold.standing.run?.status === "running";
  }

  /** Stores the start of a run, whose `input` the fold has admitted, and takes the lease for it. */
  async begin(started: EventOf<"RUN_STARTED">, userId: string | undefined): Promise<void> {
    const { runId, input } = started;
    await this.#create();
    const records = [
      ...this.records.splice(0),
      ...decided(this.fold, input?.resume ?? [], userId),
      runBegun(runId, this.cursor + 1, userId),
    ];
    const lease = { runId, ms: this.#host.settings.leaseMs };
    await this.#write(JSON.stringify(this.fold.apply(started)), { lease, records, title: this.#newTitle() });
  }

  /** Folds in events of the live run and stores them, with a checkpoint if they end it. */
  append(list: readonly AgentEvent[]): Promise<void> {
    const events = list.map((event) => JSON.stringify(this.fold.apply(event))).join("\n");
    const records = this.records.splice(0);
    if (!this.isRunning) return this.#writeCheckpoint(events, [...records, ...runEnded(this.fold)]);
    return this.#write(events, records.length ? { records } : undefined);
  }

  /** Stores a contribution that the fold has admitted, without a run. */
  async save(value: Contribution & { branching?: Branching | undefined }, userId: string | undefined): Promise<void> {
    await this.#create();
    const event: AgentEvent = { type: "CUSTOM", name: CONTRIBUTION, value };
    await this.#writeCheckpoint(JSON.stringify(event), [
      ...this.records.splice(0),
      ...decided(this.fold, value.resume ?? [], userId),
    ]);
  }

  async #create(): Promise<void> {
    if (this.key !== undefined) return;
    const { store } = this.#host;
    const { threadId } = this.address;
    if (await store.create(this.address, threadId, 0)) this.key = threadId;
    else {
      // The id is another owner's, or a deleted thread's. No cursor that a client holds of that one may fit this one.
      const [key, cursor] = [randomId(), Date.now()];
      if (!(await store.create(this.address, key, cursor))) throw stale();
      [this.key, this.cursor] = [key, cursor];
    }
  }

  #newTitle(): string | undefined {
    if (this.title !== undefined) return undefined;
    this.title = titleOf(this.fold.transcript.list);
    return this.title;
  }

  async #writeCheckpoint(events: string, records: Append["records"]): Promise<void> {
    const snapshot = this.snapshot;
    await this.#write(events, { records, title: this.#newTitle(), checkpoint: this.#checkpoint(snapshot) });
    this.#stored = snapshot;
  }

  async #write(events: string, more?: Omit<Append, "cursor" | "events">): Promise<void> {
    const cursor = this.cursor + 1;
    if (!(await this.#host.store.append(this.key as string, more ? { ...more, cursor, events } : { cursor, events })))
      throw stale();
    this.cursor = cursor;
    this.#host.publish(this.#addressKey, cursor, events);
  }

  #checkpoint({ messages, state, standing }: Snapshot): Checkpoint {
    const changed = messages.findIndex((message, i) => message !== this.#stored.messages[i]);
    const keep = changed < 0 ? messages.length : changed;
    return {
      keep,
      messages: messages.slice(keep),
      standing: { ...standing, isPageable: isPageable(messages) },
      ...(state !== this.#stored.state && { state }),
    };
  }
}
