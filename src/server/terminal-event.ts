import { coded, type VitrineError } from "../protocol/errors.ts";
import type { EventOf, Usage } from "../protocol/types.ts";
import { sumUsage } from "./usage.ts";

export type TerminalEvent = EventOf<"RUN_FINISHED" | "RUN_ERROR">;

/** Returns an error whose message the browser may see. */
export function toAgentError(cause: unknown): VitrineError {
  return coded(cause, "agent_error", "The agent failed. The server's log has the details.");
}

/** Gives a terminal event the usage that the agent reported call by call, unless the event has its own. */
export function addUsage<Event extends TerminalEvent>(event: Event, usage: readonly Usage[]): Event {
  return event.usage || !usage.length ? event : { ...event, usage: sumUsage(usage) };
}
