import { signal } from "@preact/signals-core";
import { coded, VitrineError } from "../protocol/errors.ts";
import { hasExpired } from "../protocol/interrupts.ts";
import { ACT_METADATA, FEEDBACK, forkIn, NOTE_PREFIX, type Rating } from "../protocol/notes.ts";
import { randomId } from "../protocol/random-id.ts";
import type { ContentPart, MessageOf, ResumeEntry } from "../protocol/types.ts";
import type { BranchRequest } from "./branching.ts";
import { Calls } from "./calls.ts";
import type { Connection } from "./connection.ts";
import type { Address, AppContext, Definitions } from "./definitions.ts";
import { Link } from "./link.ts";
import { readable, remembering } from "./readable.ts";
import { Registry } from "./registry.ts";
import { Replica } from "./replica.ts";
import { steady } from "./steady.ts";
import type { Thread, ThreadStatus } from "./thread.ts";
import { flush } from "./ticks.ts";

type Work = (stop: AbortSignal) => Promise<void>;

/** Edits that come close together are stored as one. */
const SAVE_DELAY_MS = 200;

let modelCount = 0;

function loadTurn(): Promise<typeof import("./turn.ts")> {
  return import("./turn.ts").catch((error) => {
    throw coded(error, "connection_failed", "A script did not load.");
  });
}

/** A thread and its turn loop. Views may use more of it than the public `Thread`. */
export class ThreadModel implements Thread {
  readonly agentId: string;
  /** Identifies this model among views, without reading `threadId`. */
  readonly key = modelCount++;
  readonly replica: Replica;
  readonly calls: Calls;
  /** What the model is told in this thread alone. */
  readonly context = new Registry<AppContext>();
  readonly loaded = signal(false);
  /** The turns that are going or queued. */
  readonly turns = signal(0);
  /** The messages that wait for the turn ahead of them. */
  readonly queued = signal<readonly MessageOf<"user">[]>([]);
  readonly failure = signal<{ error: VitrineError; retry(): Promise<void> } | undefined>(undefined);
  readonly #connection: Connection;
  readonly definitions: Definitions;
  readonly link: Link;
  readonly #acts = new Map<string, { id: string; forwardedProps: object }>();
  /** Whether anything subscribes to it, whether it was read since the last poll, and whether it is kept up to date. */
  isWatched = false;
  wasRead = false;
  isFollowed = false;
  readonly #interest = signal(0, {
    watched: () => this.#setWatched(true),
    unwatched: () => this.#setWatched(false),
  });
  #ready: Promise<void> | undefined;
  #queue = Promise.resolve();
  stopper = new AbortController();
  #saveTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(connection: Connection, definitions: Definitions, ids: Address) {
    this.agentId = ids.agentId;
    this.#connection = connection;
    this.definitions = definitions;
    this.replica = new Replica(connection);
    this.calls = new Calls(this.replica, definitions, ids, connection, () => this.saveSoon());
    this.link = new Link(connection, this.replica, ids, () => this.markLoaded());
  }

  readonly messages = this.#readable(() => this.replica.watch("message").transcript.list);
  readonly state = this.#readable(() => this.replica.watch("state") && this.replica.state);
  readonly hasOlder = this.#readable(() => this.replica.older.value > 0);
  readonly forks = this.#readable(() => this.#forks.value);
  readonly #forks = steady(() =>
    this.replica.watch("order").transcript.list.flatMap((message) => {
      const fork = forkIn(message);
      return fork ? { id: message.id, index: fork.index, count: fork.branches.length } : [];
    }),
  );
  readonly usage = this.#readable(() => this.replica.watch("run").standing.run?.usage);
  readonly interrupts = this.#readable(
    remembering(
      () => this.replica.watch("run").standing,
      () => this.replica.fold.openInterrupts,
    ),
  );
  readonly #runError = remembering(
    () => this.replica.watch("run").standing.run?.error,
    (error) => error && new VitrineError(error.code, error.message),
  );
  readonly error = this.#readable(() =>
    this.turns.value ? undefined : (this.failure.value?.error ?? this.#runError()),
  );
  readonly status = this.#readable((): ThreadStatus => {
    if (this.turns.value || this.replica.watch("run").standing.run?.status === "running") return "running";
    if (this.error.get()) return "error";
    return this.replica.watch("order") && this.isWaiting ? "waiting" : "idle";
  });

  /** The first read may generate the id, so a server render must not read it. */
  get threadId(): string {
    return this.link.ids.threadId;
  }

  get ready(): Promise<void> {
    this.#ready ??= new Promise((resolve) => {
      this.loaded.subscribe((loaded) => loaded && resolve());
      const load: Work = async (stop) => {
        await this.link.exclusive(() => this.link.sync(stop, false));
        // A stop is meant for a run, and must not cost the history.
        if (stop.aborted && !this.loaded.peek()) await load(this.stopper.signal);
      };
      void this.#quietly(load).then(() => this.markLoaded());
      loadTurn().catch(() => {});
    });
    return this.#ready;
  }

  readonly send = (content: string | ContentPart[]): Promise<void> =>
    this.#say({ id: randomId(), role: "user", content });

  /**
   * Tells the agent of something that the person did in a generated UI. The chat shows `label` in place of `content`.
   * The same act is not sent again while the agent is on it, so a double click counts once.
   */
  async act(content: string, label: string, forwardedProps: object): Promise<void> {
    if (this.#acts.has(content)) return;
    const id = randomId();
    this.#acts.set(content, { id, forwardedProps });
    await this.#say({ id, role: "user", content, metadata: { [ACT_METADATA]: label } });
    this.#acts.delete(content);
  }

  #say(message: MessageOf<"user">): Promise<void> {
    const add = () => {
      this.replica.dropRefused();
      this.replica.contribute({ messages: [message] });
    };
    const mustWait = this.turns.peek() > 0;
    if (mustWait) this.queued.value = [...this.queued.peek(), message];
    else add();
    return this.#turn(async (stop) => {
      if (mustWait) {
        if (!this.queued.peek().includes(message)) return;
        add();
        flush(() => this.unqueue(message.id));
      }
      await this.#converse(stop);
    });
  }

  readonly setState = (next: unknown): void => {
    const state = typeof next === "function" ? next(this.replica.state) : next;
    if (state == null)
      throw new VitrineError("invalid_request", `AG-UI reads a state of ${state} as no change. Use {} to clear it.`);
    this.replica.state = state;
    this.saveSoon();
    flush();
  };

  readonly respond = async (toolCallId: string, result: unknown): Promise<void> => {
    if (this.calls.respond(toolCallId, result)) await this.#goOn();
  };

  readonly resolve = (interruptId: string, payload?: unknown) =>
    this.#answer({ interruptId, status: "resolved", payload });
  readonly cancel = (interruptId: string) => this.#answer({ interruptId, status: "cancelled" });

  readonly retry = async (): Promise<void> => {
    if (this.error.get()) await (this.failure.peek()?.retry() ?? this.#turn((stop) => this.#converse(stop)));
  };

  readonly stop = (): void => {
    const stopper = this.stopper;
    this.stopper = new AbortController();
    stopper.abort();
    this.link.stop();
    if (this.status.get() !== "waiting") return;
    this.declineInterrupts();
    void this.#quietly(async () => (await loadTurn()).closeCalls(this)).then(() => this.#save());
  };

  readonly edit = (messageId: string, content: string | ContentPart[]) => this.#branch({ edit: messageId, content });
  readonly regenerate = (messageId?: string) => this.#branch({ regenerate: messageId });
  readonly selectBranch = (forkId: string, index: number) => this.#branch({ fork: forkId, select: index });

  #branch(request: BranchRequest): Promise<void> {
    let hasBranched = false;
    const work: Work = async (stop) => {
      if (!hasBranched) await (await loadTurn()).changeBranch(this, request, stop);
      hasBranched = true;
      flush();
      if (!("fork" in request)) await this.#converse(stop);
    };
    return this.#turn(work, work);
  }

  readonly rate = (messageId: string, rating: Rating): void => {
    this.note(FEEDBACK, { key: messageId, rating });
    flush();
  };

  /** Takes back a message that is still waiting for its turn. */
  unqueue(messageId: string): void {
    this.queued.value = this.queued.peek().filter(({ id }) => id !== messageId);
  }

  readonly loadOlder = (): Promise<void> => this.#quietly(async () => (await loadTurn()).loadOlder(this.link));

  /** What an act that is the latest message has for the agent. */
  get forwardedByAct(): object | undefined {
    const last = this.replica.fold.transcript.ids.at(-1);
    return [...this.#acts.values()].find(({ id }) => id === last)?.forwardedProps;
  }

  /** Stores a record of Vitrine's own in the thread. No agent sees it. */
  note(kind: string, content: Record<string, unknown>): void {
    this.replica.contribute({
      messages: [{ id: randomId(), role: "activity", activityType: `${NOTE_PREFIX}${kind}`, content }],
    });
    this.saveSoon();
  }

  #readable<T>(get: () => T) {
    const read = () => {
      this.#interest.value;
      this.wasRead = true;
      this.#follow();
      return get();
    };
    return readable(read, () => this.ready);
  }

  #setWatched(isWatched: boolean): void {
    this.isWatched = isWatched;
    this.#follow();
  }

  #follow(): void {
    if (this.isFollowed || this.link.cursor === undefined) return;
    this.isFollowed = true;
    import("./following.ts").then(({ follow }) => follow(this), this.#connection.warn);
  }

  get isWaiting(): boolean {
    return this.replica.fold.openInterrupts.length > 0 || this.calls.awaiting.length > 0;
  }

  markLoaded(): void {
    this.#follow();
    if (this.loaded.peek()) return;
    flush(() => {
      this.loaded.value = true;
    });
  }

  async #answer(answer: ResumeEntry): Promise<void> {
    const interrupt = this.replica.fold.openInterrupts.find(({ id }) => id === answer.interruptId);
    if (!interrupt)
      this.#connection.report(new VitrineError("unknown_interrupt", `No open interrupt "${answer.interruptId}".`));
    else if (answer.status === "resolved" && hasExpired(interrupt)) {
      this.#fail(new VitrineError("interrupt_expired", "That request has expired."), () => this.cancel(interrupt.id));
    } else {
      this.replica.contribute({ messages: [], resume: [answer] });
      this.calls.owed = true;
      await this.#goOn();
    }
  }

  declineInterrupts(): void {
    const resume = this.replica.fold.openInterrupts.map(({ id }) => ({
      interruptId: id,
      status: "cancelled" as const,
    }));
    this.replica.contribute({ messages: [], resume });
  }

  /** After a person's answer: one follow-up once nothing else waits, and until then the answer is stored. */
  #goOn(): Promise<void> {
    this.failure.value = undefined;
    if (this.isWaiting || !this.calls.owed) return this.#save();
    return this.#turn(async (stop) => {
      // A turn that was still running its handlers has taken the answer along.
      if (this.calls.owed && !this.isWaiting) await this.#converse(stop);
    });
  }

  async #converse(stop: AbortSignal): Promise<void> {
    await (await loadTurn()).converse(this, stop);
  }

  /** Queues work during which the thread counts as running. */
  #turn(work: Work, again: Work = (stop) => this.#converse(stop)): Promise<void> {
    const { signal } = this.stopper;
    const count = (change: number) =>
      flush(() => {
        this.turns.value = this.turns.peek() + change;
      });
    count(1);
    this.#queue = this.#queue.then(async () => {
      this.failure.value = undefined;
      await work(signal).catch((error) => this.#fail(error, () => this.#turn(again, again)));
      count(-1);
    });
    return this.#queue.then(() => (this.failure.peek() || this.turns.peek() ? undefined : this.#save()));
  }

  /** Does work that a person need not see unless it fails. */
  async #quietly(work: Work): Promise<void> {
    const retry = () => {
      this.failure.value = undefined;
      return this.#quietly(work);
    };
    // A turn that is waiting behind this will meet the same fault, and one that failed has more to retry.
    await work(this.stopper.signal).catch(
      (error) => this.turns.peek() || this.failure.peek() || this.#fail(error, retry),
    );
    flush();
  }

  #save(): Promise<void> {
    flush();
    return this.#quietly(async (stop) => (await loadTurn()).save(this.link, stop));
  }

  saveSoon(): void {
    this.#saveTimer ??= setTimeout(() => {
      this.#saveTimer = undefined;
      void this.#save();
    }, SAVE_DELAY_MS);
  }

  #fail(cause: unknown, retry: () => Promise<void>): void {
    const error = coded(cause, "internal_error");
    this.failure.value = { error, retry };
    this.#connection.report(error);
  }
}
