import type * as AgUi from "@ag-ui/core";

/** AG-UI's own types, with string literals for its enum and `unknown` for its `any`. */
type Plain<T> = 0 extends 1 & T
  ? unknown
  : T extends AgUi.EventType
    ? `${T}`
    : T extends object
      ? { [K in keyof T]: Plain<T[K]> }
      : T;

/** One of the 31 events of AG-UI 1.0. */
export type AgentEvent = Plain<AgUi.Event>;
export type EventType = AgentEvent["type"];
export type EventOf<T extends EventType> = Extract<AgentEvent, { type: T }>;

export type Message = Plain<AgUi.Message>;
export type MessageOf<R extends Message["role"]> = Extract<Message, { role: R }>;
export type ContentPart = Plain<AgUi.ContentPart>;
export type ToolCall = Plain<AgUi.ToolCall>;
export type ToolDescription = Plain<AgUi.Tool>;
export type ContextEntry = Plain<AgUi.Context>;
export type Interrupt = Plain<AgUi.Interrupt>;
export type ResumeEntry = Plain<AgUi.ResumeEntry>;
export type RunInput = Plain<AgUi.RunAgentInput>;
export type PatchOperation = Plain<AgUi.JsonPatchOperation>;
export type Usage = Plain<AgUi.TokenUsage>;

export const PROTOCOL_VERSION = "1.0";

/** LangGraph's adapter announces an interrupt as a CUSTOM event of this name. It becomes the interrupt's `reason`. */
export const LEGACY_INTERRUPT = "on_interrupt";
