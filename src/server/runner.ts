import { branch, pastCalls } from "../protocol/branches.ts";
import { coded, VitrineError } from "../protocol/errors.ts";
import type { Contribution } from "../protocol/fold.ts";
import { withHistory } from "../protocol/history.ts";
import { FEEDBACK, noteOf } from "../protocol/notes.ts";
import { randomId } from "../protocol/random-id.ts";
import { PROTOCOL_VERSION, type RunInput } from "../protocol/types.ts";
import { addressKey, type ThreadAddress } from "../stores/thread-store.ts";
import { admit, branchingIn, checkAnswers, closeTheRest, isOutvoted, statelessInput } from "./admission.ts";
import type { AgentContext, User } from "./agent.ts";
import { withFiles, withoutFiles } from "./files.ts";
import type { Instance } from "./instance.ts";
import { createAgentRecords, decided, runRecordId } from "./records.ts";
import { Run, type RunPlan } from "./run.ts";
import { type Sink, toLines } from "./sinks.ts";
import { isStale, stale, type ThreadLog } from "./thread-log.ts";
import { asTitle } from "./titles.ts";

/** A caller's write to a stored thread. `cursor` is where it believes the thread to be, if it says. */
export interface Write {
  address: ThreadAddress;
  input: RunInput;
  user: User | undefined;
  cursor: number | undefined;
}

export type Launcher = (
  input: RunInput,
  context: Pick<AgentContext, "signal" | "warn" | "reportUsage" | "records" | "pastCalls">,
) => AsyncIterable<unknown[]>;

/** A run that is in the log. */
export interface Started {
  /** That of its first append. */
  cursor: number;
  /** The thread at its end, unless it is a run that an earlier request began. */
  done?: Promise<ThreadLog>;
}

/** How often a caller with no cursor is given another go, when other instances keep writing first. */
const ATTEMPTS = 5;
const POLL_MS = 50;

export const BUSY = "THREAD_ALREADY_RUNNING";
const busy = () => new VitrineError(BUSY, "This thread already has a run going.");

export const shuttingDown = (): VitrineError =>
  new VitrineError("shutting_down", "This server is shutting down. Try again.");

export function startOf({ threadId, runId, parentRunId }: RunInput) {
  return { type: "RUN_STARTED", threadId, runId, parentRunId, protocolVersion: PROTOCOL_VERSION } as const;
}

/** Starts and stops runs, and stores what callers add between them. */
export class Runner {
  readonly #instance: Instance;
  readonly #runs = new Map<Run, Promise<unknown>>();
  readonly #queues = new Map<string, Promise<unknown>>();
  #isDraining = false;

  constructor(instance: Instance) {
    this.#instance = instance;
  }

  /** Starts a run, unless this request is one that has done so before. */
  start(write: Write, launch: Launcher): Promise<Started> {
    const { input, cursor } = write;
    return this.#inTurn(write, async (log) => {
      const inStep = !log.isRunning && (cursor ?? log.cursor) === log.cursor;
      const earlier =
        log.key === undefined ? [] : await this.#instance.store.records(log.key, runRecordId(input.runId));
      const began = earlier.findLast(({ fields }) => "cursor" in fields)?.fields.cursor as number | undefined;
      if (inStep) await checkAnswers(log.fold, input);
      const added = await this.#admit(log, write);
      const isEmpty = !added.messages.length && !added.resume.length;
      if (isEmpty && began !== undefined) return { cursor: began };
      if (!inStep && cursor !== undefined) throw stale();
      if (isEmpty && isOutvoted(log.fold, input))
        throw new VitrineError(
          "already_answered",
          "That is not waiting for an answer. If it had one, the first stands.",
        );
      if (!inStep) throw busy();
      return this.#begin(log, write, added, launch);
    });
  }

  /** Stores a contribution without running the agent. Resolves to the thread's cursor. */
  save(write: Write): Promise<number> {
    const { input, cursor, user } = write;
    return this.#inTurn(write, async (log) => {
      if (log.isRunning || (cursor ?? log.cursor) !== log.cursor) throw stale();
      await checkAnswers(log.fold, input);
      const branching = branchingIn(input);
      if (branching) {
        const cancelled = log.fold.openInterrupts.map(({ id }) => ({ interruptId: id, status: "cancelled" as const }));
        log.records.push(...decided(log.fold, cancelled, user?.id));
        branch(log.fold, branching);
      }
      const added = await this.#admit(log, write);
      await log.save({ ...added, branching }, user?.id);
      this.#passFeedback(log, write, added);
      return log.cursor;
    });
  }

  /** Plain AG-UI, for a caller with no identity. It goes no faster than its reader, and ends when that leaves. */
  async runStateless(agentId: string, input: RunInput, launch: Launcher, open: () => Sink): Promise<Sink> {
    // An agent's own memory of a stored thread must stay out of reach too.
    const taken = await this.#instance.store.hasKey(input.threadId);
    const forAgent = statelessInput(taken ? { ...input, threadId: randomId() } : input);
    this.#checkOpen();
    const sink = open();
    sink.append(toLines([startOf(input)]));
    const write: RunPlan["write"] = async (events) => {
      sink.append(toLines(events));
      await sink.feed.room();
    };
    const plan = { ...input, agentId, userId: undefined, resumes: false, write };
    const run = new Run({ ...plan, launch: (context) => launch(forAgent, context) }, this.#instance.settings);
    sink.feed.onClose(() => run.stop());
    this.#track(
      run,
      run.done.then(() => sink.feed.close()),
    );
    return sink;
  }

  /** Stops the live run, or only the one with `runId`, wherever it is. Resolves once its end is stored. */
  async stop(address: ThreadAddress, runId?: unknown): Promise<boolean> {
    const { store, settings } = this.#instance;
    await this.#queues.get(addressKey(address));
    let [head] = await store.heads([address]);
    const live = head?.lease?.runId;
    if (!head || live === undefined || (runId ?? live) !== live) return false;
    const own = this.#instance.held(head.key)?.run;
    if (own?.id === live) {
      own.stop();
      await this.#runs.get(own);
      return true;
    }
    await store.askToStop(head.key, live);
    for (const deadline = Date.now() + 2 * settings.leaseMs; head?.lease?.runId === live && Date.now() < deadline;) {
      if (!(await this.#instance.recover(head))) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      [head] = await store.heads([address]);
    }
    return head?.lease?.runId !== live;
  }

  /** Takes no more runs, gives the live ones `ms` to finish, and then interrupts them. */
  async drain(ms: number): Promise<void> {
    this.#isDraining = true;
    await Promise.all(this.#queues.values());
    let timer: ReturnType<typeof setTimeout> | undefined;
    const after = (delay: number) => new Promise((resolve) => (timer = setTimeout(resolve, delay)));
    await Promise.race([Promise.all(this.#runs.values()), after(ms)]);
    clearTimeout(timer);
    for (const run of this.#runs.keys()) run.interrupt();
    // A reader or a store that has stalled must not keep the process.
    await Promise.race([Promise.all(this.#runs.values()), after(this.#instance.settings.leaseMs)]);
    clearTimeout(timer);
  }

  /** Only our own client, which sends a cursor, knows how to ask for a file. Any other gets it back as it gave it. */
  async #admit(log: ThreadLog, { input, cursor }: Write): Promise<Required<Contribution>> {
    if (cursor === undefined) return admit(log.fold, input, false);
    const { messages, files } = await withoutFiles(this.#instance.store, log.key, input.messages);
    log.records.push(...files);
    return admit(log.fold, { ...input, messages }, true);
  }

  #passFeedback({ fold }: ThreadLog, { address, user }: Write, { messages }: Contribution): void {
    const { onFeedback, onError, waitUntil } = this.#instance.settings;
    for (const note of messages) {
      const { key, rating } = noteOf(FEEDBACK, note) ?? {};
      const message = fold.transcript.get(String(key));
      if (!onFeedback || !message || !(rating === "up" || rating === "down" || rating === null)) continue;
      const told = (async () =>
        onFeedback({ rating, message, user, agentId: address.agentId, threadId: address.threadId }))();
      waitUntil(told.catch((error) => onError(coded(error, "internal_error", "onFeedback failed."))));
    }
  }

  async #begin(log: ThreadLog, write: Write, added: Required<Contribution>, launch: Launcher): Promise<Started> {
    const { address, input, user } = write;
    const { threadId, runId } = input;
    const closed = closeTheRest(log.fold, input);
    const history = withHistory(input, log.fold);
    const isFirst = log.title === undefined;
    // RUN_STARTED logs what the caller added, which is also how other clients learn of it.
    const [resume, messages] = [
      [...added.resume, ...closed.resume],
      [...added.messages, ...closed.messages],
    ];
    const logged = {
      threadId,
      runId,
      messages,
      state: added.state,
      tools: [],
      context: [],
      ...(resume.length && { resume }),
    };

    this.#checkOpen();
    const release = await this.#instance.reserve(address.owner);
    try {
      // The agent starts only once the person's message is safe.
      await log.begin({ ...startOf(input), input: logged }, user?.id);
    } catch (error) {
      release();
      throw error;
    }
    this.#passFeedback(log, write, added);
    const { store } = this.#instance;
    const [cursor, key] = [log.cursor, log.key as string];
    const plan: RunPlan = {
      agentId: address.agentId,
      threadId,
      runId,
      userId: user?.id,
      resumes: log.fold.standing.answers.length > 0,
      async launch(context) {
        log.onRepair = context.warn;
        const given = { ...history, threadId: key, messages: await withFiles(store, key, history.messages) };
        const records = createAgentRecords(store, key, log.records);
        return launch(given, { ...context, records, pastCalls: pastCalls(log.fold.transcript.list) });
      },
      write: (events) => log.append(events),
    };
    const run = new Run(plan, this.#instance.settings);
    const done = this.#instance.hold(run, log).finally(release);
    this.#track(run, done);
    if (isFirst) this.#instance.settings.waitUntil(done.then(() => this.#name(log, user)));
    return { cursor, done: done.then(() => log) };
  }

  /** Puts the developer's title in place of the automatic one, unless the person has given another meanwhile. */
  async #name({ key = "", title, fold }: ThreadLog, user: User | undefined): Promise<void> {
    const { store, settings } = this.#instance;
    try {
      const made = await settings.generateTitle?.([...fold.transcript.list], { user });
      if (made?.trim() && (await store.find(key))?.title === title) await store.update(key, { title: asTitle(made) });
    } catch (error) {
      settings.onError(coded(error, "internal_error", "generateTitle failed, so the thread keeps its first words."));
    }
  }

  #track(run: Run, done: Promise<unknown>): void {
    this.#runs.set(run, done);
    this.#instance.settings.waitUntil(done.finally(() => this.#runs.delete(run)));
  }

  #checkOpen(): void {
    if (this.#isDraining) throw shuttingDown();
  }

  /** One write to a thread at a time here. Between instances the store decides, and whoever loses reads again. */
  #inTurn<T>({ address, cursor }: Write, work: (log: ThreadLog) => Promise<T>): Promise<T> {
    const attempt = async (left: number): Promise<T> => {
      const log = await this.#instance.open(address);
      const [read, wasRunning] = [log.cursor, log.isRunning];
      return work(log).catch((error) => {
        const lostRace = isStale(error) && !wasRunning && (cursor ?? read) === read;
        if (!lostRace || left === 1) throw error;
        return attempt(left - 1);
      });
    };
    const key = addressKey(address);
    const result = Promise.resolve(this.#queues.get(key)).then(() => attempt(ATTEMPTS));
    const leave = () => this.#queues.get(key) === queue && this.#queues.delete(key);
    const queue: Promise<unknown> = result.then(leave, leave);
    this.#queues.set(key, queue);
    return result;
  }
}
