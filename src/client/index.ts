export { type ErrorCode, VitrineError } from "../protocol/errors.ts";
export type { DeepPartial, Infer } from "../protocol/infer.ts";
export { applyPatch } from "../protocol/json-patch.ts";
export type { ThreadSummary } from "../protocol/runtime-wire.ts";
export { type JsonSchema, type Schema, withJsonSchema } from "../protocol/schema.ts";
export type { ThreadExport } from "../protocol/thread-export.ts";
export type {
  AgentEvent,
  ContentPart,
  Interrupt,
  Message,
  PatchOperation,
  RunInput,
  ToolCall,
  Usage,
} from "../protocol/types.ts";
export { type Client, createClient, type ThreadIds } from "./client.ts";
export type { AppContext, HandlerContext, Suggestion, SuggestionSource, Tool } from "./definitions.ts";
export type {
  A2UIComponent,
  A2UIOptions,
  ActivityRenderer,
  McpAppsClientOptions,
  SandboxFunction,
  SandboxLibrary,
  SandboxOptions,
} from "./mode.ts";
export type { ClientOptions } from "./options.ts";
export type { Readable } from "./readable.ts";
export type { Thread, ThreadStatus } from "./thread.ts";
export type { StoredThreads } from "./thread-list.ts";
export { overSingleRoute, type Transport } from "./transport.ts";
