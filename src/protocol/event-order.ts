import { readArguments } from "./arguments.ts";
import { VitrineError } from "./errors.ts";
import { isObject, jsonEqual } from "./json.ts";
import { CALL, field, SPAN_KINDS, SPAN_OF, type SpanKind, STEP, SUBAGENT, spanEvent, toStartEvent } from "./spans.ts";
import type { AgentEvent, EventOf } from "./types.ts";

export type Phase = "unstarted" | "running" | "finished" | "failed";

export interface RunIds {
  threadId: string;
  runId: string;
}

/** The spans of one kind in a run: the opener of each, and the keys of those still open. */
interface Spans {
  seen: Map<string, AgentEvent>;
  open: Set<string>;
  /** Messages that content opened without a START, which may still come. */
  implied: Set<string>;
}

function fatal(message: string): never {
  throw new VitrineError("invalid_event", message);
}

/** Step names need only be unique within their subagent. */
function keyOf(kind: SpanKind, event: AgentEvent): string {
  const id = field(event, kind.idField) as string;
  return kind === STEP ? `${field(event, "subagentRunId") ?? ""}\n${id}` : id;
}

/** Enforces AG-UI's ordering rules on one stream. What it emits always obeys them. */
export class EventOrder {
  phase: Phase = "unstarted";
  /** The ids of the latest run. */
  runIds: RunIds;
  readonly #spans = new Map<SpanKind, Spans>(
    SPAN_KINDS.map((kind) => [kind, { seen: new Map(), open: new Set(), implied: new Set() }]),
  );
  /** The arguments of each open call, which show whether a call without an END is complete. */
  readonly #arguments = new Map<string, string[]>();
  #previous: AgentEvent | undefined;
  /** Whether another event started the run, whose RUN_STARTED may still come. */
  #isRunImplied = false;
  readonly #emit: (event: AgentEvent) => void;
  readonly #repair: (fault: string) => void;

  /** `repair` hears of each fault that has only one reading, and may throw to refuse it. */
  constructor(
    emit: (event: AgentEvent) => void,
    repair: (fault: string) => void,
    runIds = { threadId: "", runId: "" },
  ) {
    this.runIds = runIds;
    this.#emit = emit;
    this.#repair = repair;
  }

  push(event: AgentEvent): void {
    const { type } = event;
    if (this.#isDuplicate(event)) {
      this.#repair(`${type} was sent twice.`);
      return;
    }
    if (this.phase === "unstarted" && type !== "RUN_STARTED" && type !== "RUN_ERROR") {
      this.#repair(`The first event must be RUN_STARTED, not ${type}.`);
      this.push({ type: "RUN_STARTED", ...this.runIds });
      this.#isRunImplied = true;
    } else if (type === "RUN_STARTED" && this.#isRunImplied) {
      this.#isRunImplied = false;
      if (this.phase === "running") return;
    }
    this.#previous = event;
    if (type === "RUN_STARTED") this.#startRun(event);
    else if (type === "RUN_ERROR" && event.code === "abort" && this.phase === "running") {
      this.#cancelRun();
      return;
    } else if (this.phase === "failed") {
      const fault = `${type} came after the run had failed with RUN_ERROR.`;
      if (type === "RUN_FINISHED" || type === "RUN_ERROR") this.#repair(fault);
      else fatal(fault);
      return;
    } else if (type === "RUN_ERROR") this.phase = "failed";
    else if (this.phase === "finished") fatal(`${type} came after RUN_FINISHED.`);
    else if (type === "RUN_FINISHED") this.#finishRun(event);
    else {
      const kind = SPAN_OF.get(type);
      if (kind && !this.#track(kind, event)) return;
    }
    this.#emit(event);
  }

  /** The ids of the open spans of `kind`. */
  getOpenIds(kind: SpanKind): string[] {
    const { seen, open } = this.#spans.get(kind) as Spans;
    return [...open].map((key) => field(seen.get(key) as AgentEvent, kind.idField) as string);
  }

  /** Ends whatever is open, and returns the events that say so. */
  closeAll(): AgentEvent[] {
    return [...this.#spans].flatMap(([kind, { seen, open }]) => {
      const openers = [...open].reverse().map((key) => seen.get(key) as AgentEvent);
      open.clear();
      return openers.map((opener) =>
        kind === SUBAGENT
          ? spanEvent(kind, "SUBAGENT_ERROR", opener, { message: "The run ended first." })
          : spanEvent(kind, kind.end, opener),
      );
    });
  }

  /** `@ag-ui/client` reports a stop as an error, and CopilotKit's runtime passes that on. */
  #cancelRun(): void {
    for (const end of this.closeAll()) this.#emit(end);
    this.#emit({ type: "RUN_FINISHED", ...this.runIds, outcome: { type: "cancelled" } });
    this.phase = "failed";
  }

  /** Whether `event` repeats the previous one, where a repetition can add nothing. */
  #isDuplicate(event: AgentEvent): boolean {
    const { type } = event;
    if (type !== this.#previous?.type) return false;
    const isBoundary = type === "RUN_STARTED" || type === "RUN_FINISHED" || type === SPAN_OF.get(type)?.start;
    return isBoundary && jsonEqual({ ...event, timestamp: 0 }, { ...this.#previous, timestamp: 0 });
  }

  #startRun({ threadId, runId }: EventOf<"RUN_STARTED">): void {
    this.runIds = { threadId, runId };
    if (this.phase === "running") fatal("RUN_STARTED came while a run was still active.");
    this.phase = "running";
    this.#arguments.clear();
    for (const spans of this.#spans.values()) for (const keys of Object.values(spans)) keys.clear();
  }

  #finishRun({ outcome }: EventOf<"RUN_FINISHED">): void {
    for (const [kind, { open }] of this.#spans) {
      for (const key of open) {
        const fault = `RUN_FINISHED came while the ${kind.name} "${key.trim()}" was still open.`;
        // An open subagent has no known outcome, and an open call may be truncated. A cancelled run needs neither.
        const isAmbiguous = kind === SUBAGENT || (kind === CALL && !this.#hasCompleteArguments(key));
        if (isAmbiguous && outcome?.type !== "cancelled") fatal(fault);
        this.#repair(fault);
      }
    }
    for (const end of this.closeAll()) this.#emit(end);
    this.phase = "finished";
  }

  #hasCompleteArguments(toolCallId: string): boolean {
    const text = this.#arguments.get(toolCallId)?.join("").trim();
    return Boolean(text && isObject(readArguments(text)));
  }

  /** Records an event of a span. Returns false if the event must be dropped. */
  #track(kind: SpanKind, event: AgentEvent): boolean {
    const { seen, open, implied } = this.#spans.get(kind) as Spans;
    const key = keyOf(kind, event);
    const opener = seen.get(key);
    const fault = (problem: string) => `${event.type} names the ${kind.name} "${key.trim()}", which ${problem}.`;

    if (event.type === kind.start) {
      if (implied.delete(key) && open.delete(key)) this.#emit(spanEvent(kind, kind.end, event));
      if (open.has(key)) fatal(fault("is already open"));
      if (opener && kind === CALL) this.#repair(fault("was already sent"));
      if (kind === CALL) this.#arguments.set(key, []);
      seen.set(key, event);
      open.add(key);
      return true;
    }
    const owner = field(event, "subagentRunId");
    if (opener && owner !== undefined && owner !== field(opener, "subagentRunId"))
      fatal(fault(`does not match the subagent "${owner}"`));
    if (!open.has(key)) {
      const problem = fault(opener ? "has already ended" : "was not started");
      // Only their START names a call or a subagent, and an ended call may already be running.
      if ((kind === CALL || kind === SUBAGENT) && !(opener && event.type === kind.end)) fatal(problem);
      this.#repair(problem);
      if (event.type !== kind.content) return false;
      const start = opener ?? toStartEvent(kind, event);
      seen.set(key, start);
      implied.add(key);
      open.add(key);
      this.#emit(start);
    }
    if (event.type === "TOOL_CALL_ARGS") this.#arguments.get(key)?.push(event.delta);
    if (event.type === "TOOL_CALL_END") this.#arguments.delete(key);
    if (event.type !== kind.content) open.delete(key);
    return true;
  }
}
