import type { Standing } from "./fold.ts";
import type { AgentEvent, Message } from "./types.ts";

/** Carries an anonymous visitor's secret. */
export const VISITOR_HEADER = "vitrine-visitor";

/**
 * A cursor counts the writes to a stored thread. The runtime states it in this header and in SSE ids. A client that
 * sends it back has its own write refused, as `stale_thread`, if it has missed one.
 */
export const CURSOR_HEADER = "vitrine-cursor";

/** A thread between two runs. */
export interface Snapshot {
  readonly messages: readonly Message[];
  readonly state: unknown;
  readonly standing: Standing;
}

/** A snapshot as one ordinary run, which any AG-UI client can read. */
export function snapshotEvents(threadId: string, { messages, state, standing }: Snapshot): AgentEvent[] {
  const { run, interrupts } = standing;
  const ids = { threadId, runId: run?.id ?? "history" };
  const outcome = interrupts.length ? { type: "interrupt" as const, interrupts: [...interrupts] } : undefined;
  return [
    { type: "RUN_STARTED", ...ids, protocolVersion: "1.0" },
    { type: "MESSAGES_SNAPSHOT", messages: [...messages] },
    { type: "STATE_SNAPSHOT", snapshot: state },
    run?.error ? { type: "RUN_ERROR", ...run.error } : { type: "RUN_FINISHED", ...ids, ...(outcome && { outcome }) },
  ];
}

/** The name of the CUSTOM event that logs what a person added between runs. */
export const CONTRIBUTION = "vitrine.contribution";

/** The `provider` of a part whose file the runtime keeps, under the hash that is its `value`. */
export const STORED_FILE = "vitrine";

/** In the metadata of a run's last event: what the runtime repaired or dropped in the agent's stream. */
export const REPAIRS = "vitrine:repairs";

/** The most threads that one stream follows. */
export const MAX_FOLLOWED = 100;

/** Some of a thread's messages, and how many stand before them. */
export interface Page {
  readonly messages: readonly Message[];
  readonly older: number;
}

/** One frame of a stream to our own client. It is applied whole or not at all, so a cut stream resumes exactly. */
export interface Update {
  /** Which of the stream's threads it is of. */
  readonly thread: number;
  /** It replaces the thread. Without it, this is the one append that brings the thread to `cursor`. */
  readonly history?: { readonly snapshot: Snapshot | null; readonly older: number };
  readonly events: readonly AgentEvent[];
  readonly cursor?: number | undefined;
  /** In place of all the rest: the live run has failed, and the store cannot say so. */
  readonly failure?: { readonly code: string; readonly message: string };
}

/** A thread in a list. Times are ISO 8601. */
export interface ThreadSummary {
  readonly id: string;
  readonly agentId: string;
  /** The id that its agent sees, and by which others open it if it is shared. Mostly the same as `id`. */
  readonly key: string;
  readonly name: string;
  readonly archived: boolean;
  readonly createdAt: string;
  readonly updatedAt: string;
}

export interface ThreadList {
  readonly threads: readonly ThreadSummary[];
  readonly nextCursor: string | null;
}
