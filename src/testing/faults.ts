import { setTimeout as sleep } from "node:timers/promises";
import type { Middleware } from "../server/agent.ts";

export interface Faults {
  /** Ends the agent's stream, with no last event, after so many. */
  cutAfter?: number;
  /** A pause before each event. */
  delayMs?: number;
  /** Sends this text as the arguments of every tool call. `true` sends text that is not JSON. */
  badArguments?: boolean | string;
  /** How many runs go wrong, so that a test can see the recovery. Default: all. */
  runs?: number;
}

/**
 * Middleware that makes any agent misbehave.
 *
 * @example new CopilotRuntime({ agents, middleware: [faults({ cutAfter: 5, runs: 1 })] });
 */
export function faults({ cutAfter, delayMs, badArguments, runs = Number.POSITIVE_INFINITY }: Faults): Middleware {
  let started = 0;
  return async function* (input, next, { signal }) {
    if (started++ >= runs) return yield* next(input);
    let count = 0;
    for await (const event of next(input)) {
      if (count++ === cutAfter) return;
      if (delayMs) await sleep(delayMs, undefined, { signal });
      if (!badArguments || event.type !== "TOOL_CALL_ARGS") yield event;
      if (badArguments && event.type === "TOOL_CALL_START")
        yield {
          type: "TOOL_CALL_ARGS",
          toolCallId: event.toolCallId,
          delta: badArguments === true ? '{"broken": tru' : badArguments,
        };
    }
  };
}
