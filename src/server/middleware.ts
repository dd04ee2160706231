// Ensures that middleware sees one terminal event for each run, also when the agent throws or the run is stopped.
import { hasCode } from "../protocol/errors.ts";
import { EventCheck } from "../protocol/event-check.ts";
import { type AgentEvent, PROTOCOL_VERSION, type RunInput, type Usage } from "../protocol/types.ts";
import type { AgentContext, Source } from "./agent.ts";
import type { Settings } from "./options.ts";
import { addUsage, type TerminalEvent, toAgentError } from "./terminal-event.ts";

/** Bounds the draining of middleware that keeps yielding after a stop. */
const MAX_DRAINED_EVENTS = 1000;

/** Ends an agent's stream as soon as the run is aborted, and never resumes the agent after that. */
export function endOnAbort(source: Source): Source {
  return async function* (input, context) {
    const { signal } = context;
    const iterator = source(input, context)[Symbol.asyncIterator]();
    let next = Promise.withResolvers<IteratorResult<unknown[]>>();
    const onAbort = () => next.resolve({ done: true, value: undefined });
    signal.addEventListener("abort", onAbort);
    try {
      for (; !signal.aborted; next = Promise.withResolvers()) {
        iterator.next().then(next.resolve, next.reject);
        const { done, value } = await next.promise;
        if (done) return;
        yield value;
      }
    } finally {
      signal.removeEventListener("abort", onAbort);
      // Not awaited, since an agent that ignores its signal may never return.
      iterator.return?.().catch(() => {});
    }
  };
}

/** The runtime stops reading when a run is aborted. This reads on, so that the terminal event passes each middleware. */
export function drainOnAbort(source: Source): Source {
  return async function* (input, context) {
    const iterator = source(input, context)[Symbol.asyncIterator]();
    try {
      yield* { [Symbol.asyncIterator]: () => ({ next: () => iterator.next() }) };
    } finally {
      for (let count = 0; context.signal.aborted && count < MAX_DRAINED_EVENTS; count++)
        if ((await iterator.next()).done) break;
      await iterator.return?.();
    }
  };
}

/** Yields the checked events of `source`, and adds the terminal event that a failure or a stop leaves out. A failure is then rethrown. */
export async function* readToTerminal(
  source: Source,
  input: RunInput,
  context: AgentContext,
  settings: Settings,
): AsyncGenerator<AgentEvent> {
  const { threadId, runId } = input;
  const events: AgentEvent[] = [];
  const check = new EventCheck((event) => events.push(event), {
    strict: settings.strict,
    onWarning: context.warn ?? settings.onWarning,
    runIds: { threadId, runId },
  });
  const usage: Usage[] = [];
  const reportUsage = (entry: Usage) => {
    usage.push(entry);
    context.reportUsage?.(entry);
  };

  /** Ends what is open, and then the run. */
  function* endRun(terminal: TerminalEvent): Generator<AgentEvent> {
    yield* events.splice(0);
    yield* check.order.closeAll();
    yield addUsage(terminal, usage);
  }

  try {
    for await (const values of source(input, { ...context, reportUsage })) {
      for (const value of values) {
        check.push(value);
        yield* events.splice(0);
      }
    }
    if (!context.signal.aborted) check.end();
  } catch (cause) {
    if (!context.signal.aborted) {
      const isDisconnect = hasCode(cause, "connection_failed");
      if (check.order.phase !== "failed" && !(check.ended && isDisconnect)) {
        const error = toAgentError(cause);
        // The runtime ignores a lost connection that follows a terminal event, so it would not report this one.
        if (isDisconnect) context.report(error);
        yield* endRun({ type: "RUN_ERROR", code: error.code, message: error.message });
      }
      throw cause;
    }
  }
  if (check.ended) return;
  if (check.order.phase === "unstarted")
    yield { type: "RUN_STARTED", threadId, runId, protocolVersion: PROTOCOL_VERSION };
  yield* endRun({ type: "RUN_FINISHED", threadId, runId, outcome: { type: "cancelled" } });
}
