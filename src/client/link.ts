import { coded, hasCode, VitrineError } from "../protocol/errors.ts";
import { randomId } from "../protocol/random-id.ts";
import { CONTRIBUTION, CURSOR_HEADER, type Update } from "../protocol/runtime-wire.ts";
import { type AgentEvent, PROTOCOL_VERSION, type RunInput } from "../protocol/types.ts";
import type { Connection } from "./connection.ts";
import type { Address } from "./definitions.ts";
import { type Exchange, exchange } from "./exchange.ts";
import type { Replica } from "./replica.ts";

/** The pauses before each attempt to get back to a run, in milliseconds. */
const RECONNECT_DELAYS = [0, 250, 500, 1000, 2000, 3000, 3000];
/** A stream that has lasted this long was a success, whatever ended it. */
const STEADY_MS = 5000;
const PAGE_SIZE = 200;

/** Whether a failure may be of the way to a server, or of one of several, and so be over by the next try. */
export const isPassing = (error: unknown): boolean =>
  hasCode(error, "connection_failed", "stream_truncated", "http_error", "shutting_down");

const isBranching = (event: AgentEvent) =>
  event.type === "CUSTOM" && event.name === CONTRIBUTION && (event.value as { branching?: unknown } | null)?.branching;

export const truncated = (): VitrineError =>
  new VitrineError("stream_truncated", "The connection was lost before the reply was finished.");

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** Keeps a replica in step with what the server has, one exchange at a time. */
export class Link {
  readonly connection: Connection;
  readonly replica: Replica;
  readonly ids: Address;
  /** Where the replica is in the stored thread. Absent if the server is not one that stores threads our way. */
  cursor: number | undefined;
  /** `behind` needs what has been appended since the cursor, and `astray` the whole thread. */
  standing: "in-step" | "behind" | "astray";
  /** The latest run that this client began. */
  ownRun: string | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #queued = 0;
  #isListening = false;
  readonly onLoaded: () => void;

  constructor(connection: Connection, replica: Replica, ids: Address, onLoaded: () => void) {
    this.connection = connection;
    this.replica = replica;
    this.ids = ids;
    this.onLoaded = onLoaded;
    this.standing = connection.hasRuntime ? "astray" : "in-step";
  }

  get isBusy(): boolean {
    return this.#queued > 0;
  }

  get pageSize(): number {
    return Math.min(this.connection.options.pageSize ?? PAGE_SIZE, 1e9);
  }

  get route(): string {
    return `/agent/${encodeURIComponent(this.ids.agentId)}`;
  }

  /** Makes a request conditional on the thread's being where the replica is. */
  get headers(): Record<string, string> {
    return this.cursor === undefined || this.standing === "astray" ? {} : { [CURSOR_HEADER]: String(this.cursor) };
  }

  input(runId = randomId()): RunInput {
    return {
      threadId: this.ids.threadId,
      runId,
      protocolVersion: PROTOCOL_VERSION,
      messages: [],
      tools: [],
      context: [],
    };
  }

  exclusive<T>(work: () => Promise<T>): Promise<T> {
    this.#queued++;
    const result = this.#queue.then(work).finally(() => this.#queued--);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** Has the next `sync` ask what is new. */
  doubt(): void {
    if (this.standing === "in-step") this.standing = "behind";
  }

  /** Catches up unless the replica is in step. With `wait`, it also follows a live run to its end. Call it exclusively. */
  async sync(stop: AbortSignal, wait: boolean): Promise<void> {
    const { replica } = this;
    for (let attempt = 0; !stop.aborted && (this.standing !== "in-step" || (wait && replica.liveRun)); attempt++) {
      const [cursor, run] = [this.cursor, replica.liveRun];
      let opened = Infinity;
      try {
        await this.#load(stop, wait, () => (opened = Date.now()));
        if (wait && run && this.cursor === cursor && replica.liveRun) throw truncated();
      } catch (error) {
        if (this.cursor !== cursor || Date.now() - opened > STEADY_MS) attempt = 0;
        const delay = RECONNECT_DELAYS[attempt];
        const mayPass = isPassing(error) || (hasCode(error, "store_failed") && opened === Infinity);
        if (!replica.liveRun || delay === undefined || !mayPass) throw this.fail(error);
        await pause(delay);
      }
    }
  }

  /** Takes one frame from our runtime. Throws if that says that the live run has failed. */
  apply({ history, events, cursor = 0, failure }: Update): void {
    if (failure) throw new VitrineError(failure.code, failure.message);
    if (history) {
      const fold = this.replica.createFold();
      if (history.snapshot) fold.restore(history.snapshot.messages, history.snapshot.state, history.snapshot.standing);
      this.replica.adopt(fold, history.older, events);
      this.standing = "in-step";
    } else if (this.standing === "astray" || cursor !== (this.cursor as number) + 1) {
      if (cursor > (this.cursor as number)) this.doubt();
      return;
    } else if (events.some(isBranching)) {
      // The fork may be in a page that has not been loaded.
      this.standing = "astray";
      return;
    } else if (this.ownRun && this.replica.liveRun === this.ownRun) for (const event of events) this.witness(event);
    else {
      this.replica.advance(events);
      for (const event of events) this.connection.tap?.({ ...this.ids, event });
    }
    this.cursor = cursor;
    this.onLoaded();
  }

  /** Takes an event of a run that this client began. */
  witness(event: AgentEvent): void {
    const { connection } = this;
    // An agent of its own may not echo the run's id, and may hold several runs in one stream.
    this.replica.witness(event.type === "RUN_STARTED" ? { ...event, runId: this.ownRun as string } : event);
    connection.tap?.({ ...this.ids, event });
    connection.notify(connection.options.onEvent, event);
    if (event.type === "RUN_ERROR") connection.report(new VitrineError(event.code ?? "agent_error", event.message));
  }

  async exchange(request: Omit<Exchange, "headers" | "askToStop">, runId?: string): Promise<boolean> {
    this.#isListening = true;
    const askToStop = () => this.#askToStop(runId ?? this.replica.liveRun);
    const whole = await exchange(this.connection, { ...request, headers: this.headers, askToStop }).finally(() => {
      this.#isListening = false;
    });
    if (!whole) this.#settle();
    return whole;
  }

  /** Stops a live run that no exchange is listening to. */
  stop(): void {
    if (!this.#isListening) this.#askToStop(this.replica.liveRun)?.catch(this.connection.report);
  }

  /** Ends a live run with an error, in this copy alone. */
  fail(error: unknown): VitrineError {
    const failure = coded(error, "internal_error");
    this.#settle({ type: "RUN_ERROR", code: failure.code, message: failure.message });
    return failure;
  }

  #askToStop(runId: string | undefined): Promise<unknown> | undefined {
    const route = `${this.route}/stop/${encodeURIComponent(this.ids.threadId)}`;
    return runId === undefined ? undefined : this.connection.request(route, { runId }, { json: true });
  }

  async #load(stop: AbortSignal, wait: boolean, onOpen: () => void): Promise<void> {
    await this.exchange({
      route: `${this.route}/connect?page=${this.pageSize}${wait ? "&wait" : ""}`,
      input: this.input(),
      stop,
      read: async (response, readers, signal) => {
        onOpen();
        const cursor = response.headers.get(CURSOR_HEADER);
        if (cursor === null) return (await import("./replay.ts")).readReplay(this, response, signal);
        const [before, wasAstray] = [this.cursor, this.standing === "astray"];
        await readers.readFrames<Update>(response, (update) => this.apply(update));
        if (this.standing === "astray" && !wasAstray) return;
        if (this.standing === "astray" || (this.cursor === before && before !== Number(cursor))) throw truncated();
        this.standing = "in-step";
      },
    });
  }

  /** Ends, in this copy alone, a run whose real end will not be seen. */
  #settle(end?: AgentEvent): void {
    const runId = this.replica.liveRun;
    if (runId === undefined) return;
    this.replica.fold.apply(
      end ?? { type: "RUN_FINISHED", threadId: this.ids.threadId, runId, outcome: { type: "cancelled" } },
    );
    if (this.cursor !== undefined) this.standing = "astray";
  }
}
