import { coded, type Report, VitrineError } from "./errors.ts";
import { isObject, jsonEqual } from "./json.ts";
import { applyPatch, replaceAsAdd } from "./json-patch.ts";
import { STREAM_LIMITS } from "./limits.ts";
import { MessageIds } from "./message-ids.ts";
import { lacks, mergeSnapshot } from "./snapshot-merge.ts";
import { annotated, attribution, Streams } from "./streams.ts";
import { type CallRef, type Observer, Transcript } from "./transcript.ts";
import type { AgentEvent, EventOf, Interrupt, Message, PatchOperation, ResumeEntry, Usage } from "./types.ts";

/** How many steps, and how many subagents, are remembered. */
const KEPT = 100;

/** How the latest run stands. */
export interface RunRecord {
  readonly id: string;
  readonly status: "running" | "success" | "interrupt" | "cancelled" | "error";
  readonly error?: { readonly code: string; readonly message: string };
  readonly usage?: readonly Usage[];
  /** The latest of the steps that it has begun. */
  readonly steps?: readonly { readonly name: string; readonly isDone: boolean }[];
}

/** All that a thread holds beside its messages and state. It is plain JSON, and replaced whole when it changes. */
export interface Standing {
  readonly run?: RunRecord;
  /** Interrupts and their answers stay until the agent goes on, so that a run that fails to start loses neither. */
  readonly interrupts: readonly Interrupt[];
  readonly answers: readonly ResumeEntry[];
  /** The messages at which a run was cut short. */
  readonly marks: readonly (readonly [messageId: string, mark: Mark])[];
  /** By `subagentRunId`. */
  readonly subagents?: readonly { readonly id: string; readonly name: string; readonly error?: string }[];
  /** In a stored snapshot: whether its later messages can be read without the earlier ones. */
  readonly isPageable?: boolean;
}

export type Mark = "stopped" | "failed";

/** What a person adds to a thread. */
export interface Contribution {
  messages: readonly Message[];
  state?: unknown;
  resume?: readonly ResumeEntry[];
}

export interface FoldOptions {
  strict?: boolean | undefined;
  jsonDepth?: number;
  onChange?: Observer;
  /** Called for each repaired patch and each reused message id. */
  onWarning?: Report;
  /** Called with a patch that could not be applied. */
  onError?: Report;
}

/**
 * A thread as a fold over checked AG-UI events, with no clock, randomness or I/O. The browser, the server and replay
 * all use this one, so they cannot disagree. Messages and state are immutable: what an event leaves alone keeps its
 * identity.
 */
export class Fold {
  readonly transcript: Transcript;
  readonly streams: Streams;
  state: unknown = {};
  standing: Standing = { interrupts: [], answers: [], marks: [] };
  /**
   * Whether the latest run has passed over what the person typed in place of an answer. An agent that resumes from a
   * checkpoint reads no new message, and its snapshot lacks it. It stays, at the end, and needs a run of its own.
   */
  isUnheard = false;
  #typedOn: Message | undefined;
  /** The last message when the current run began. */
  #startedAfter: string | undefined;
  readonly #options: FoldOptions;
  readonly #changed: Observer;
  readonly #messageIds: MessageIds;

  constructor(options: FoldOptions = {}) {
    this.#options = options;
    this.#changed = options.onChange ?? (() => {});
    this.transcript = new Transcript(this.#changed);
    this.streams = new Streams(this.transcript, this.#changed);
    this.#messageIds = new MessageIds(this.transcript, (id) => {
      const message = `Repaired: the message id "${id}" was reused for a new reply, which was given its own id.`;
      options.onWarning?.(new VitrineError("stream_repaired", message));
    });
  }

  /** The interrupts that have no answer yet. */
  get openInterrupts(): Interrupt[] {
    const { interrupts, answers } = this.standing;
    return interrupts.filter(({ id }) => !answers.some(({ interruptId }) => interruptId === id));
  }

  /** Whether a message is of the turn that an agent is still running, so that more may come of it. */
  isInLiveTurn(messageId: string): boolean {
    return this.standing.run?.status === "running" && !this.transcript.isFromEarlierTurn(messageId);
  }

  /** Starts from a stored snapshot. */
  restore(messages: readonly Message[], state: unknown, standing: Standing): void {
    this.transcript.replaceAll(messages);
    this.#setState(state);
    this.#stand(standing);
  }

  /** Takes in what is new of a contribution, and returns that. The first result of a call, or answer, is the one. */
  admit({ messages, state, resume = [] }: Contribution): Required<Contribution> {
    const { transcript } = this;
    const added = messages.filter((message) => {
      const ref = message.role === "tool" && transcript.findCall(message.toolCallId);
      if (transcript.get(message.id) || ref === undefined || (ref && transcript.result(ref))) return false;
      transcript.add(message);
      return true;
    });
    const answered = resume.filter((answer) => {
      if (!this.openInterrupts.some(({ id }) => id === answer.interruptId)) return false;
      this.#stand({ answers: [...this.standing.answers, answer] });
      return true;
    });
    if (state !== undefined && !jsonEqual(state, this.state)) this.#setState(state);
    return { messages: added, state, resume: answered };
  }

  /** Applies an event and returns it, or its repaired form if it needed one. */
  apply(rawEvent: AgentEvent): AgentEvent {
    const event = this.#messageIds.rewrite(rawEvent);
    if (this.standing.interrupts.length && event.type !== "RUN_STARTED" && event.type !== "RUN_ERROR") {
      this.#stand({ interrupts: [], answers: [] });
    }
    switch (event.type) {
      case "TEXT_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_END":
      case "REASONING_MESSAGE_CONTENT":
      case "REASONING_MESSAGE_END":
        this.streams.continueText(event);
        break;
      case "TEXT_MESSAGE_START":
      case "REASONING_MESSAGE_START":
        this.streams.startText(event);
        break;
      case "TOOL_CALL_ARGS":
      case "TOOL_CALL_END":
        this.streams.continueCall(event);
        break;
      case "TOOL_CALL_START":
        this.streams.startCall(event);
        break;
      case "TOOL_CALL_RESULT":
        this.streams.addResult(event);
        break;
      case "STATE_SNAPSHOT":
        this.#setState(event.snapshot);
        break;
      case "STATE_DELTA": {
        const delta = this.#patch("state", this.state, event.delta, (state) => this.#setState(state));
        return delta === event.delta ? event : { ...event, delta };
      }
      case "ACTIVITY_SNAPSHOT":
        this.#setActivity(event);
        break;
      case "ACTIVITY_DELTA":
        return this.#patchActivity(event);
      case "MESSAGES_SNAPSHOT": {
        this.isUnheard = lacks(event.messages, this.#typedOn);
        const messages = this.isUnheard ? [...event.messages, this.#typedOn as Message] : event.messages;
        this.transcript.replaceAll(mergeSnapshot(this.transcript.list, messages, this.streams.openMessages));
        break;
      }
      case "REASONING_ENCRYPTED_VALUE":
        this.#seal(event);
        break;
      case "STEP_STARTED":
      case "STEP_FINISHED":
        this.#step(event.stepName, event.type === "STEP_FINISHED");
        break;
      case "SUBAGENT_STARTED":
      case "SUBAGENT_ERROR":
        this.#subagent(event);
        break;
      case "RUN_STARTED":
        if (event.input) this.admit(event.input);
        this.#messageIds.startRun(this.standing.marks.at(-1)?.[0]);
        this.#startedAfter = this.transcript.ids.at(-1);
        this.#typedOn = this.standing.answers.length ? this.transcript.lastSaid : undefined;
        this.isUnheard = false;
        this.#stand({ run: { id: event.runId, status: "running" } });
        break;
      case "RUN_FINISHED":
      case "RUN_ERROR":
        this.#endRun(event);
    }
    return event;
  }

  #stand(change: Partial<Standing>): void {
    this.standing = { ...this.standing, ...change };
    this.#changed("run");
  }

  #step(name: string, isDone: boolean): void {
    const { run } = this.standing;
    const steps = run?.steps ?? [];
    const open = steps.findLastIndex((step) => step.name === name && !step.isDone);
    if (!run || (isDone && open < 0)) return;
    this.#stand({
      run: {
        ...run,
        steps: isDone ? steps.with(open, { name, isDone }) : [...steps.slice(1 - KEPT), { name, isDone }],
      },
    });
  }

  #subagent(event: EventOf<"SUBAGENT_STARTED" | "SUBAGENT_ERROR">): void {
    const { subagents = [] } = this.standing;
    const id = event.subagentRunId;
    const known = { id, name: "", ...subagents.find((other) => other.id === id) };
    const entry = event.type === "SUBAGENT_STARTED" ? { id, name: event.name } : { ...known, error: event.message };
    this.#stand({ subagents: [...subagents.filter((other) => other.id !== id).slice(1 - KEPT), entry] });
  }

  #setState(state: unknown): void {
    this.state = state;
    this.#changed("state");
  }

  #endRun(event: EventOf<"RUN_FINISHED" | "RUN_ERROR">): void {
    this.streams.closeAll();
    const { run, marks } = this.standing;
    const last = this.transcript.ids.at(-1);
    const marked = (mark: Mark) =>
      last !== undefined && { marks: [...marks.filter(([id]) => id !== last), [last, mark] as const] };
    const record = {
      id: run?.id ?? "",
      ...(run?.steps && { steps: run.steps }),
      ...(event.usage && { usage: event.usage }),
    };
    if (event.type === "RUN_ERROR") {
      const error = { code: event.code ?? "agent_error", message: event.message };
      const cutShort = run?.status === "running" && last !== this.#startedAfter;
      this.#stand({ run: { ...record, status: "error", error }, ...(cutShort && marked("failed")) });
    } else {
      const { outcome = { type: "success" } } = event;
      const interrupts = outcome.type === "interrupt" ? outcome.interrupts : [];
      this.#stand({
        run: { ...record, status: outcome.type },
        interrupts,
        ...(outcome.type === "cancelled" && marked("stopped")),
      });
    }
  }

  #seal({ subtype, entityId, encryptedValue }: EventOf<"REASONING_ENCRYPTED_VALUE">): void {
    const ref = subtype === "tool-call" && this.transcript.findCall(entityId);
    const message = subtype === "message" && this.transcript.get(entityId);
    if (ref) this.transcript.editCall(ref, (call) => ({ ...call, encryptedValue }));
    if (message && message.role !== "activity") this.transcript.put({ ...message, encryptedValue });
  }

  #setActivity(event: EventOf<"ACTIVITY_SNAPSHOT">): void {
    const { messageId: id, activityType, content } = event;
    const known = this.transcript.get(id);
    const activity = { id, role: "activity", activityType, content, ...attribution(event) } as const;
    if (!known) this.transcript.add(annotated(activity, event));
    else if (known.role !== "activity")
      this.#options.onError?.(new VitrineError("invalid_event", `An activity has the id of another message, "${id}".`));
    else if (event.replace !== false) this.transcript.put(annotated({ ...known, ...activity }, event));
  }

  #patchActivity(event: EventOf<"ACTIVITY_DELTA">): AgentEvent {
    const activity = this.transcript.get(event.messageId);
    if (activity?.role !== "activity") return event;
    const patch = this.#patch("activity", activity.content, event.patch, (content) => {
      if (!isObject(content)) throw new VitrineError("invalid_patch", "Its content must stay an object.");
      this.transcript.put(annotated({ ...activity, content }, event));
    });
    return patch === event.patch ? event : { ...event, patch };
  }

  /** Commits the patched document, unless the patch is bad. Returns the patch as it was meant. */
  #patch(what: string, document: unknown, patch: PatchOperation[], commit: (next: unknown) => void): PatchOperation[] {
    const { strict, jsonDepth = STREAM_LIMITS.jsonDepth, onWarning, onError } = this.#options;
    try {
      commit(applyPatch(document, patch, jsonDepth));
      return patch;
    } catch (error) {
      const { code, message } = coded(error, "invalid_patch");
      try {
        if (strict) throw error;
        const meant = replaceAsAdd(document, patch, jsonDepth);
        commit(applyPatch(document, meant, jsonDepth));
        onWarning?.(new VitrineError("stream_repaired", `Repaired: ${message} It was added instead.`));
        return meant;
      } catch {
        onError?.(new VitrineError(code, `Failed to apply ${what} patch. ${message}`));
        return patch;
      }
    }
  }
}

/** The calls that someone must answer before the next run. An interrupted call is the agent's to answer. */
export function pendingCalls({ transcript, standing }: Fold): CallRef[] {
  return transcript.unanswered.filter(
    ({ callId }) => !standing.interrupts.some(({ toolCallId }) => toolCallId === callId),
  );
}
