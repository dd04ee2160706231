export { type ErrorCode, VitrineError } from "../protocol/errors.ts";
export type { Approval, RunSummary, ThreadExport } from "../protocol/thread-export.ts";
export type { AgentEvent, Message, RunInput } from "../protocol/types.ts";
export { memoryStore } from "../stores/memory.ts";
export type {
  Append,
  Checkpoint,
  Lease,
  StoredThread,
  ThreadAddress,
  ThreadHead,
  ThreadQuery,
  ThreadRecord,
  ThreadStore,
} from "../stores/thread-store.ts";
export type { Agent, AgentContext, AgentFunction, AgentObject, Middleware, RemoteAgent, User } from "./agent.ts";
export type { Endpoint, EndpointCall } from "./endpoint.ts";
export type { HttpMcpServer, McpAppsOptions, McpServerOptions, StdioMcpServer } from "./mcp/options.ts";
export type { AccessRequest, LogEntry, RuntimeLimits, RuntimeOptions, ThreadAction } from "./options.ts";
export { CopilotRuntime, CopilotRuntime as CopilotSseRuntime } from "./runtime.ts";
export type { ServerRun, ThreadTarget } from "./server-threads.ts";
