import type { AgentEvent, EventType } from "./types.ts";

/** Something that events open, continue and close under an id. */
export interface SpanKind {
  readonly name: string;
  readonly idField: string;
  readonly start: EventType;
  readonly content?: EventType;
  readonly end: EventType;
  readonly chunk?: EventType;
}

const TEXT: SpanKind = {
  name: "text message",
  idField: "messageId",
  start: "TEXT_MESSAGE_START",
  content: "TEXT_MESSAGE_CONTENT",
  end: "TEXT_MESSAGE_END",
  chunk: "TEXT_MESSAGE_CHUNK",
};
export const CALL: SpanKind = {
  name: "tool call",
  idField: "toolCallId",
  start: "TOOL_CALL_START",
  content: "TOOL_CALL_ARGS",
  end: "TOOL_CALL_END",
  chunk: "TOOL_CALL_CHUNK",
};
const REASONING: SpanKind = {
  name: "reasoning message",
  idField: "messageId",
  start: "REASONING_MESSAGE_START",
  content: "REASONING_MESSAGE_CONTENT",
  end: "REASONING_MESSAGE_END",
  chunk: "REASONING_MESSAGE_CHUNK",
};
export const STEP: SpanKind = { name: "step", idField: "stepName", start: "STEP_STARTED", end: "STEP_FINISHED" };
export const SUBAGENT: SpanKind = {
  name: "subagent",
  idField: "subagentRunId",
  start: "SUBAGENT_STARTED",
  end: "SUBAGENT_FINISHED",
};
const THOUGHT: SpanKind = {
  name: "reasoning span",
  idField: "messageId",
  start: "REASONING_START",
  end: "REASONING_END",
};

/** Innermost first, which is the order to close them in. */
export const SPAN_KINDS = [TEXT, CALL, REASONING, THOUGHT, STEP, SUBAGENT];

/** The kind of span that each type of event belongs to. */
export const SPAN_OF = new Map<EventType | undefined, SpanKind>([
  ...SPAN_KINDS.flatMap((kind) =>
    [kind.start, kind.content, kind.end, kind.chunk].map((type) => [type, kind] as const),
  ),
  ["SUBAGENT_ERROR", SUBAGENT],
]);

/** Reads a field that a `SpanKind` names, or that only some events have. */
export function field(event: AgentEvent, name: string): string | undefined {
  return (event as Record<string, unknown>)[name] as string | undefined;
}

/** An event of the span that `opener` belongs to. */
export function spanEvent(kind: SpanKind, type: EventType, opener: AgentEvent, fields?: object): AgentEvent {
  const subagentRunId = field(opener, "subagentRunId");
  return {
    ...fields,
    type,
    [kind.idField]: field(opener, kind.idField),
    ...(subagentRunId && { subagentRunId }),
  } as AgentEvent;
}

/** The START event that `event`, the first chunk or content of a span, implies. */
export function toStartEvent(kind: SpanKind, event: AgentEvent): AgentEvent {
  const { delta: _, ...fields } = event as AgentEvent & { delta?: string };
  const role = kind === REASONING ? "reasoning" : kind === TEXT && (field(event, "role") ?? "assistant");
  return { ...fields, type: kind.start, ...(role && { role }) } as AgentEvent;
}
