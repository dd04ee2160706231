import { VitrineError } from "./errors.ts";
import { randomId } from "./random-id.ts";
import { CALL, field, SPAN_OF, type SpanKind, spanEvent, toStartEvent } from "./spans.ts";
import type { AgentEvent, EventType } from "./types.ts";

/** Events that may come between the chunks of one stream. */
const ASIDES = new Set<EventType>([
  "RAW",
  "ACTIVITY_SNAPSHOT",
  "ACTIVITY_DELTA",
  "REASONING_ENCRYPTED_VALUE",
  "SUBAGENT_STARTED",
]);
const CLOSE_ALL = new Set<EventType>(["RUN_STARTED", "RUN_FINISHED", "RUN_ERROR", "MESSAGES_SNAPSHOT"]);

/** What a first chunk settles, and a later one may repeat but not contradict. */
const SETTLED = ["role", "name", "toolCallName", "parentMessageId", "subagentRunId"];

type Owner = string | undefined;

/**
 * Makes a function that expands `*_CHUNK` events to start, content and end, and passes the others through. `repair` is
 * called for each fault that has only one reading, and may throw to reject it.
 */
export function createChunkExpander(
  emit: (event: AgentEvent) => void,
  repair: (fault: string) => void,
): (event: AgentEvent) => void {
  const streams = new Map<Owner, { kind: SpanKind; opener: AgentEvent }>();

  function close(owner: Owner): void {
    const stream = streams.get(owner);
    streams.delete(owner);
    if (stream) emit(spanEvent(stream.kind, stream.kind.end, stream.opener));
  }

  function open(kind: SpanKind, chunk: AgentEvent): AgentEvent {
    const missing = [kind.idField, ...(kind === CALL ? ["toolCallName"] : [])].find(
      (name) => field(chunk, name) === undefined,
    );
    if (missing) {
      const fault = `The first ${chunk.type} must have a ${missing}.`;
      // It may be the rest of a call, or continue any of several open streams.
      const isAmbiguous = kind === CALL || [...streams.values()].some((stream) => stream.kind === kind);
      if (isAmbiguous) throw new VitrineError("invalid_event", fault);
      repair(fault);
      return open(kind, { ...chunk, [missing]: randomId() });
    }
    const owner = field(chunk, "subagentRunId");
    close(owner);
    const opener = toStartEvent(kind, chunk);
    streams.set(owner, { kind, opener });
    emit(opener);
    return opener;
  }

  /** The opener of the stream that a chunk continues: the one it names, or else its owner's. */
  function continued(kind: SpanKind, chunk: AgentEvent): AgentEvent | undefined {
    const id = field(chunk, kind.idField);
    const owner = field(chunk, "subagentRunId");
    const candidates = [...streams.values()].filter((stream) => stream.kind === kind).map(({ opener }) => opener);
    if (id !== undefined) return candidates.find((opener) => field(opener, kind.idField) === id);
    const owned = candidates.find((opener) => field(opener, "subagentRunId") === owner);
    return owned ?? (owner === undefined && candidates.length === 1 ? candidates[0] : undefined);
  }

  function expand(kind: SpanKind, chunk: AgentEvent): void {
    const opener = continued(kind, chunk) ?? open(kind, chunk);
    for (const name of SETTLED) {
      const value = field(chunk, name);
      if (value === undefined || value === field(opener, name)) continue;
      throw new VitrineError(
        "invalid_event",
        `A ${chunk.type}'s ${name} "${value}" does not match the open stream's ${name}.`,
      );
    }
    const delta = field(chunk, "delta") ?? "";
    const { metadata } = chunk;
    if (delta || metadata)
      emit(spanEvent(kind, kind.content as EventType, opener, { delta, ...(metadata && { metadata }) }));
  }

  return (event) => {
    const kind = SPAN_OF.get(event.type);
    if (event.type === kind?.chunk) return expand(kind, event);
    if (streams.size && !ASIDES.has(event.type)) {
      for (const owner of CLOSE_ALL.has(event.type) ? [...streams.keys()] : [field(event, "subagentRunId")])
        close(owner);
    }
    emit(event);
  };
}
