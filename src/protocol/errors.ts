/** The codes that Vitrine itself uses. An agent's RUN_ERROR, or your own code, may bring others. */
export type ErrorCode =
  | "agent_error"
  | "already_answered"
  | "arguments_repaired"
  | "connection_failed"
  | "forbidden"
  | "forbidden_origin"
  | "frame_failed"
  | "http_error"
  | "internal_error"
  | "interrupt_expired"
  | "invalid_arguments"
  | "invalid_config"
  | "invalid_event"
  | "invalid_patch"
  | "invalid_request"
  | "invalid_ui"
  | "limit_exceeded"
  | "mcp_error"
  | "method_not_allowed"
  | "model_error"
  | "not_found"
  | "render_failed"
  | "run_interrupted"
  | "shutting_down"
  | "stale_thread"
  | "step_limit"
  | "store_failed"
  | "stream_repaired"
  | "stream_truncated"
  | "thread_busy"
  | "too_many_runs"
  | "tool_failed"
  | "unauthorized"
  | "unknown_agent"
  | "unknown_interrupt"
  | "unknown_tool";

/**
 * The one error class. Its message is public: thrown on the server, it reaches the browser and the model, where any
 * other error is only logged. Keep secrets in `cause`, which never leaves the process.
 *
 * @example throw new VitrineError("out_of_stock", "That item is sold out.");
 */
export class VitrineError extends Error {
  override readonly name = "VitrineError";
  readonly code: ErrorCode | (string & {});

  constructor(code: ErrorCode | (string & {}), message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export type Report = (error: VitrineError) => void;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Leaves a coded error as it is, and makes any other the cause of a new one. */
export function coded(error: unknown, code: ErrorCode, message = messageOf(error)): VitrineError {
  return error instanceof VitrineError ? error : new VitrineError(code, message, { cause: error });
}

export const hasCode = (error: unknown, ...codes: string[]): error is VitrineError =>
  error instanceof VitrineError && codes.includes(error.code);
