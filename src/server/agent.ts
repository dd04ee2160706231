import type { PastCall } from "../protocol/branches.ts";
import type { VitrineError } from "../protocol/errors.ts";
import type { JsonObject } from "../protocol/json.ts";
import type { AgentEvent, RunInput, Usage } from "../protocol/types.ts";
import type { Tracer } from "./tracing.ts";

/** What `identifyUser` returns. Add fields of your own by declaration merging. */
export interface User {
  id: string;
}

/** An agent's own data about a thread. No client gets it, and it is deleted with the thread. */
export interface AgentRecords {
  /** Returns the records that earlier runs appended under `kind`, oldest first. */
  list(kind: string): Promise<JsonObject[]>;
  /** The record is stored together with the run's next events. */
  append(kind: string, record: JsonObject): void;
}

export interface AgentContext {
  /** Aborted when the run is stopped. A closed connection does not abort a stored run. */
  signal: AbortSignal;
  agentId: string;
  /** Whether the history is the runtime's own record. A caller with no identity supplies its own, and may invent it. */
  stored: boolean;
  /** Absent unless the runtime has `identifyUser`. */
  user: User | undefined;
  /** The headers of the request that started the run. None is sent on unless you do it. */
  headers: Headers;
  /** Puts an error that the run survives in the server's log. */
  report(error: VitrineError): void;
  /** Likewise for something that was repaired. */
  warn?: ((warning: VitrineError) => void) | undefined;
  /** Counts a finished model call, so that the run has its usage even if it is stopped or fails. */
  reportUsage?: ((usage: Usage) => void) | undefined;
  /** Absent unless the thread is stored. */
  records?: AgentRecords | undefined;
  /** After the person has edited a message: the calls that its old form led to. Answer a repeat from here, and do not run it. */
  pastCalls?: PastCall[] | undefined;
  /** The run only makes suggestions, and must have no effect. */
  isAside?: boolean | undefined;
  /** The runtime's, for spans of your own. */
  tracer?: Tracer | undefined;
}

/** An agent of your own: yield the AG-UI events of one run. */
export type AgentFunction = (input: RunInput, context: AgentContext) => AsyncIterable<AgentEvent>;

/** Every kind of agent, as the runtime reads it: unchecked values, in the batches in which they arrived. */
export type Source = (input: RunInput, context: AgentContext) => AsyncIterable<unknown[]>;

/** An agent with a description for `/info`, such as a `BuiltInAgent`. */
export interface AgentObject {
  readonly description?: string | undefined;
  run(input: RunInput, context: AgentContext): AsyncIterable<AgentEvent>;
}

/** Any AG-UI server. */
export interface RemoteAgent {
  url: string;
  description?: string;
  /** Sent with every request. They win over forwarded ones. */
  headers?:
    | Record<string, string>
    | ((context: AgentContext) => Record<string, string> | Promise<Record<string, string>>);
  /** The names of the caller's headers to send on. Default: none. */
  forwardHeaders?: readonly string[];
}

/** An agent object from `@ag-ui/client`, or from an integration built on it. It is cloned for each run. */
export interface AgUiAgent {
  description?: string;
  clone(): unknown;
  runAgent(...args: never[]): Promise<unknown>;
}

export type Agent = AgentFunction | AgentObject | RemoteAgent | AgUiAgent;

/**
 * Wraps an agent's run. `next` gives its events checked and with chunks expanded; what you yield is what is stored.
 *
 * @example
 * const dropRaw: Middleware = async function* (input, next) {
 *   for await (const event of next(input)) if (event.type !== "RAW") yield event;
 * };
 */
export type Middleware = (
  input: RunInput,
  next: (input: RunInput) => AsyncIterable<AgentEvent>,
  context: AgentContext,
) => AsyncIterable<AgentEvent>;
