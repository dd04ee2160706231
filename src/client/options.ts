import type { Report } from "../protocol/errors.ts";
import type { StreamLimits } from "../protocol/limits.ts";
import type { AgentEvent } from "../protocol/types.ts";
import type { A2UIOptions, ActivityRenderer, McpAppsClientOptions, SandboxOptions } from "./mode.ts";

type Headers = Record<string, string>;

export interface ClientOptions {
  /** The base path of a runtime, which stores the threads. */
  runtimeUrl?: string | undefined;
  /** Instead of a runtime: any AG-UI agent. Threads then last as long as the client. */
  agentUrl?: string | undefined;
  /** A function is called for each request, so it can supply a fresh token. */
  headers?: Headers | (() => Headers | Promise<Headers>) | undefined;
  credentials?: "omit" | "same-origin" | "include" | undefined;
  /** Sent with every run. */
  forwardedProps?: Record<string, unknown> | undefined;
  /** The shared state of a thread that has none yet. */
  initialState?: unknown;
  /** Repair nothing in an agent's stream. */
  strict?: boolean | undefined;
  /** The origins that a model's output may load from without a click. Default: none. */
  allowOrigins?: readonly string[] | undefined;
  /** Surfaces that the model composes from a catalog. Default: on if the runtime says so. */
  a2ui?: boolean | A2UIOptions | undefined;
  /** Sandboxed HTML from the model. Default: on if the runtime says so. */
  openGenerativeUI?: boolean | SandboxOptions | undefined;
  /** Views from MCP servers. Default: on if the runtime says so. */
  mcpApps?: boolean | McpAppsClientOptions | undefined;
  /** Where `vitrine/frame.html` is served, or `false` for a `srcdoc`. Default: the runtime's copy, if it has one. */
  frameUrl?: string | false | undefined;
  /** Whether the model is offered `update_ui`, to change a UI where it stands. Default: true. */
  editing?: boolean | undefined;
  renderActivityMessages?: readonly ActivityRenderer[] | undefined;
  /** How many runs one turn may take, following up on tools. Default: 20. */
  maxSteps?: number | undefined;
  /** How many messages of a long thread are loaded at a time. Default: 200. */
  pageSize?: number | undefined;
  limits?: Partial<StreamLimits> | undefined;
  /** Where the visitor's secret and the current thread are remembered. Default: `localStorage`. */
  storage?: { getItem(key: string): string | null; setItem(key: string, value: string): void } | undefined;
  /** Default: the global `fetch`. */
  fetch?: ((url: string, init: RequestInit) => Promise<Response>) | undefined;
  /** Sees each checked event of the runs that this client starts, CUSTOM ones included. */
  onEvent?: ((event: AgentEvent) => void) | undefined;
  /** Hears of every failure, also of those that a turn survives. Default: `console.error`. */
  onError?: Report | undefined;
  /** Hears of what was repaired or dropped in a stream. Default: `console.warn`. */
  onWarning?: Report | undefined;
}
