import { type Report, VitrineError } from "../protocol/errors.ts";
import type { RunRecord } from "../protocol/fold.ts";
import { MB, STREAM_LIMITS, type StreamLimits } from "../protocol/limits.ts";
import type { Rating } from "../protocol/notes.ts";
import type { Message, Usage } from "../protocol/types.ts";
import type { ThreadStore } from "../stores/thread-store.ts";
import type { Agent, Middleware, User } from "./agent.ts";
import type { Endpoint } from "./endpoint.ts";
import type { McpAppsOptions } from "./mcp/options.ts";
import { NO_TRACER, type Tracer } from "./tracing.ts";

export interface RuntimeLimits extends StreamLimits {
  /** The largest request body, in bytes. Default: 32 MB. */
  requestBody: number;
  /** How many runs one user or visitor may have going. Default: 100. */
  concurrentRuns: number;
}

/** `write` is to run, stop and add to a thread; `approve`, to answer its interrupts; `manage`, to rename, archive or delete it. */
export type ThreadAction = "read" | "write" | "approve" | "manage";

export interface AccessRequest {
  /** Absent for an anonymous visitor, as is `ownerId`. */
  user: User | undefined;
  thread: { id: string; agentId: string; ownerId: string | undefined };
  action: ThreadAction;
}

export interface LogEntry {
  level: "info" | "warn" | "error";
  message: string;
  /** With its `cause`. */
  error?: VitrineError;
  /** At the end of each run. */
  run?: {
    agentId: string;
    threadId: string;
    runId: string;
    userId: string | undefined;
    status: RunRecord["status"];
    usage: readonly Usage[];
    durationMs: number;
  };
}

export interface RuntimeOptions {
  /** By id. Clients use `default` unless they name another. */
  agents: Record<string, Agent>;
  /** Default: `/api/copilot`. */
  basePath?: string;
  /** Default: SQLite at `.vitrine/.env.threads.sqlite`. */
  store?: ThreadStore;
  /** Says whose request this is, and so whose threads it can reach. `null` refuses it with 401. */
  identifyUser?: (request: Request) => User | null | Promise<User | null>;
  /** Lets a caller at a thread that is someone else's. An owner is never asked about. Default: nobody. */
  authorize?: (request: AccessRequest) => boolean | Promise<boolean>;
  /** Names a thread after its first run. Default: its first words. */
  generateTitle?: (
    messages: Message[],
    context: { user: User | undefined },
  ) => string | undefined | Promise<string | undefined>;
  /** Chooses what an agent is given of a thread. What is stored stays whole. */
  trimHistory?: (
    messages: Message[],
    context: { user: User | undefined; agentId: string },
  ) => Message[] | Promise<Message[]>;
  /** Hears what people think of replies. With it, the chat offers thumbs. `null` takes a rating back. */
  onFeedback?: (feedback: {
    rating: Rating;
    message: Message;
    user: User | undefined;
    agentId: string;
    threadId: string;
  }) => unknown;
  /** Turns speech into text. With it, the chat dictates through the runtime and not through the browser's maker. */
  transcribe?: (audio: File, context: { user: User | undefined; signal: AbortSignal }) => string | Promise<string>;
  /** Deletes the threads that have not changed for this long. Default: never. */
  retentionDays?: number;
  /** How long after its process has gone quiet a run counts as interrupted. Default: 10,000. */
  leaseMs?: number;
  /** On a serverless host: keeps the process alive until a run has ended, though its connection has. */
  waitUntil?: (work: Promise<unknown>) => void;
  /** Lets models compose A2UI surfaces. Clients other than ours are offered the tool, and get `a2ui-surface` activities. */
  a2ui?: boolean | { agents?: readonly string[]; toolName?: string };
  /** Lets models write sandboxed HTML. Clients other than ours also get it as `open-generative-ui` activities. */
  openGenerativeUI?: boolean | { agents: readonly string[] };
  /** Offers agents the tools of MCP servers, and shows their views. It needs `@modelcontextprotocol/client`. */
  mcpApps?: McpAppsOptions;
  /** Around every agent, outermost first. */
  middleware?: readonly Middleware[];
  /** Other protocols in front of the same routes, such as `graphqlEndpoint()`. */
  endpoints?: readonly Endpoint[];
  /** The other origins whose pages may call the runtime, and whether they may send cookies. Default: none. */
  cors?: { origins: readonly string[]; credentials?: boolean };
  /** Repair nothing in an agent's stream. */
  strict?: boolean;
  limits?: Partial<RuntimeLimits>;
  /** The time between the comments that keep proxies from closing a quiet stream. Default: 1000. */
  heartbeatMs?: number;
  /** Gets all that the runtime has to say. Default: warnings and errors go to the console. */
  logger?: (entry: LogEntry) => void;
  /** For OpenTelemetry: `trace.getTracer("vitrine")`. Default: no spans. */
  tracer?: Tracer;
  /** Gets each failure with its `cause`, in place of the logger. */
  onError?: Report;
  /** Hears of what was repaired or dropped in an agent's stream, in place of the logger. */
  onWarning?: Report;
}

type Defaulted = "strict" | "heartbeatMs" | "leaseMs" | "onError" | "onWarning" | "middleware" | "tracer" | "waitUntil";

export interface Settings
  extends Required<Pick<RuntimeOptions, Defaulted>>,
    Pick<RuntimeOptions, "retentionDays" | "generateTitle" | "onFeedback"> {
  limits: RuntimeLimits;
  log(entry: LogEntry): void;
}

function toConsole({ level, message, error }: LogEntry): void {
  if (level === "error") console.error(error);
  if (level === "warn") console.warn(`Vitrine: ${message}`);
}

/** One of the developer's callbacks, which must not be able to break a run. */
function harmless<T>(callback: (value: T) => void): (value: T) => void {
  return (value) => {
    try {
      callback(value);
    } catch (error) {
      console.error(error);
    }
  };
}

export function settingsOf(options: RuntimeOptions): Settings {
  for (const name of ["retentionDays", "leaseMs", "heartbeatMs"] as const) {
    const value = options[name];
    if (value !== undefined && !(value > 0 && Number.isFinite(value)))
      throw new VitrineError("invalid_config", `${name} must be a number above zero.`);
  }
  const log = harmless(options.logger ?? toConsole);
  const logAt = (level: LogEntry["level"]) => (error: VitrineError) => log({ level, message: error.message, error });
  return {
    strict: options.strict ?? false,
    heartbeatMs: options.heartbeatMs ?? 1000,
    leaseMs: options.leaseMs ?? 10_000,
    retentionDays: options.retentionDays,
    onFeedback: options.onFeedback,
    generateTitle: options.generateTitle,
    middleware: options.middleware ?? [],
    limits: { ...STREAM_LIMITS, requestBody: 32 * MB, concurrentRuns: 100, ...options.limits },
    tracer: options.tracer ?? NO_TRACER,
    waitUntil: harmless(options.waitUntil ?? (() => {})),
    log,
    onError: harmless(options.onError ?? logAt("error")),
    onWarning: harmless(options.onWarning ?? logAt("warn")),
  };
}
