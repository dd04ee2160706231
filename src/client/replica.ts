import { signal } from "@preact/signals-core";
import { VitrineError } from "../protocol/errors.ts";
import { type Contribution, Fold } from "../protocol/fold.ts";
import { jsonEqual } from "../protocol/json.ts";
import { isNote } from "../protocol/notes.ts";
import { CONTRIBUTION } from "../protocol/runtime-wire.ts";
import type { Observer } from "../protocol/transcript.ts";
import type { AgentEvent, Message, ResumeEntry } from "../protocol/types.ts";
import type { Connection } from "./connection.ts";
import { mergeState } from "./merge-state.ts";
import { Ticks } from "./ticks.ts";

/** What is on its way to the server, and how to note that it arrived. */
export interface Parcel extends Required<Contribution> {
  delivered(): void;
  /** The server would refuse it again, and with it everything that is sent later. */
  refused(): void;
}

/**
 * This client's copy of a thread: the fold, with what the person has added but the server does not have yet.
 * Reading through `watch` subscribes the reader to just that part.
 */
export class Replica {
  fold: Fold;
  /** How many stored messages stand before those in the fold. */
  readonly older = signal(0);
  /** The names of the calls and activities that came in this client's own runs, as opposed to history or another tab's. */
  readonly witnessed = new Set<string>();
  #unsent: { messages: Message[]; resume: ResumeEntry[] } = { messages: [], resume: [] };
  /** The person's state, and the agent's that it was made from. */
  #edit: { base: unknown; value: unknown } | undefined;
  /** The agent's state when the state was last read. */
  #seen: unknown;
  #refused: { state: unknown } | undefined;
  #initial: unknown;
  readonly #ticks = new Ticks();
  readonly #connection: Connection;

  constructor(connection: Connection) {
    this.#connection = connection;
    this.fold = this.createFold();
  }

  /** The fold, for a reader that depends on one of its topics, or on any `"message"` if it names none. */
  watch(...[topic, id]: Parameters<Observer>): Fold {
    this.#ticks.track(id === undefined ? topic : `${topic} ${id}`);
    return this.fold;
  }

  /** A fold to load history into. Screens see nothing of it before `adopt`. */
  createFold(): Fold {
    const { options, report, warn } = this.#connection;
    const fold: Fold = new Fold({
      strict: options.strict,
      jsonDepth: options.limits?.jsonDepth,
      onWarning: warn,
      onError: report,
      onChange: (topic, id) => {
        if (fold !== this.fold) return;
        this.#ticks.touch(topic);
        if (topic === "order") this.#ticks.touch("message");
        if (id !== undefined) this.#ticks.touch(`${topic} ${id}`);
      },
    });
    return fold;
  }

  /** Applies an event of a run that this client began. */
  witness(event: AgentEvent): void {
    const { transcript } = this.fold;
    if (event.type === "ACTIVITY_SNAPSHOT" && !transcript.get(event.messageId)) this.witnessed.add(event.messageId);
    // Under an id that is in use, only its end shows whether a call is a new one.
    const callId = event.type === "TOOL_CALL_START" || event.type === "TOOL_CALL_END" ? event.toolCallId : "";
    const before = transcript.findCall(callId);
    this.#apply(event);
    const ref = transcript.findCall(callId);
    if (ref && ref !== before) this.witnessed.add(transcript.nameOf(ref));
  }

  /** Takes the server's word for the thread: a fold without its `older` first messages, and what came after that. */
  adopt(fold: Fold, older: number, events: readonly AgentEvent[]): void {
    const unsent = this.#unsent;
    this.#unsent = { messages: [], resume: [] };
    this.fold = fold;
    this.older.value = older;
    this.#ticks.touchAll();
    this.#underneath(unsent, events);
  }

  /** Applies what another client has added to the thread. */
  advance(events: readonly AgentEvent[]): void {
    this.#underneath(this.hasNews || this.#unsent.messages.length ? this.withdraw() : this.#unsent, events);
  }

  /** Applies events, and then adds again what was unsent and is still wanted. */
  #underneath(unsent: Omit<Contribution, "state">, events: readonly AgentEvent[]): void {
    const { fold } = this;
    for (const event of events) {
      if (event.type === "CUSTOM" && event.name === CONTRIBUTION && !this.liveRun)
        fold.admit(event.value as Contribution);
      else this.#apply(event);
    }
    const outvoted = unsent.messages.some((message) => {
      const ref = message.role === "tool" && fold.transcript.findCall(message.toolCallId);
      const stored = ref && fold.transcript.result(ref);
      return stored && !jsonEqual(stored.content, message.content);
    });
    this.contribute(unsent);
    if (!this.hasNews && (outvoted || unsent.resume?.length)) {
      this.#connection.report(
        new VitrineError("already_answered", "That was answered elsewhere first, and the first answer stands."),
      );
    }
  }

  #apply(event: AgentEvent): void {
    if (event.type === "MESSAGES_SNAPSHOT") this.older.value = 0;
    this.fold.apply(event);
  }

  /** The id of the run that is going, if one is. */
  get liveRun(): string | undefined {
    const { run } = this.fold.standing;
    return run?.status === "running" ? run.id : undefined;
  }

  /** Adds messages and answers, and returns whether any was new. */
  contribute(contribution: Omit<Contribution, "state">): boolean {
    const { messages, resume } = this.fold.admit(contribution);
    this.#unsent = { messages: [...this.#unsent.messages, ...messages], resume: [...this.#unsent.resume, ...resume] };
    return messages.length + resume.length > 0;
  }

  /** Takes the unsent messages and answers back out of the thread, and returns them. */
  withdraw(): Contribution {
    const { transcript, state, standing } = this.fold;
    const unsent = this.#unsent;
    this.#unsent = { messages: [], resume: [] };
    const answers = standing.answers.filter((answer) => !unsent.resume.includes(answer));
    this.fold.restore(
      transcript.list.filter((message) => !unsent.messages.includes(message)),
      state,
      { ...standing, answers },
    );
    return unsent;
  }

  /** Whether there are messages or answers that the agent has not had. */
  get hasNews(): boolean {
    return this.#unsent.resume.length > 0 || !this.#unsent.messages.every(isNote);
  }

  /** Whether there is anything at all that the server lacks. */
  get hasUnsent(): boolean {
    return this.hasNews || this.#unsent.messages.length > 0 || this.#edit !== undefined;
  }

  /** The agent's state with the person's edits on top. */
  get state(): unknown {
    const theirs = this.#theirs;
    this.#seen = theirs;
    if (!this.#edit) return theirs;
    if (this.#edit.base !== theirs)
      this.#edit = { base: theirs, value: mergeState(this.#edit.base, this.#edit.value, theirs) };
    return this.#edit.value;
  }

  set state(value: unknown) {
    // During a run the new value was made from what was last read, which may be a frame behind.
    this.#edit = { base: this.liveRun ? this.#seen : this.#theirs, value };
    this.#ticks.touch("state");
  }

  /** Forgets what the server refused. Until then it stays on screen, beside the reason. */
  dropRefused(): void {
    const refused = this.#refused;
    this.#refused = undefined;
    if (!refused) return;
    this.withdraw();
    if (this.#edit?.value === refused.state) this.#edit = undefined;
  }

  /** Everything unsent. It stays so until `delivered` is called. */
  parcel(): Parcel {
    const { messages, resume } = this.#unsent;
    const state = this.state;
    let arrived = false;
    return {
      messages,
      resume,
      state: state === this.fold.state ? undefined : state,
      refused: () => {
        if (!arrived) this.#refused = { state };
      },
      delivered: () => {
        arrived = true;
        this.#refused = undefined;
        const now = this.state;
        this.#unsent = {
          messages: this.#unsent.messages.filter((message) => !messages.includes(message)),
          resume: this.#unsent.resume.filter((answer) => !resume.includes(answer)),
        };
        this.fold.admit({ messages: [], state });
        this.#edit = now === state ? undefined : { base: this.#theirs, value: now };
      },
    };
  }

  /** The first that is given stands, so that an object written inline in a component keeps one identity. */
  get initialState(): unknown {
    this.#initial ??= this.#connection.options.initialState;
    return this.#initial;
  }

  get #theirs(): unknown {
    const { state } = this.fold;
    return this.initialState !== undefined && jsonEqual({}, state) ? this.initialState : state;
  }
}
