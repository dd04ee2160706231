import type { RunRecord } from "./fold.ts";
import type { ThreadSummary } from "./runtime-wire.ts";
import type { Message } from "./types.ts";

/** One run of a thread. Times are ISO 8601. */
export interface RunSummary extends RunRecord {
  /** Absent for an anonymous visitor. */
  readonly startedBy?: string;
  readonly startedAt: string;
  readonly endedAt?: string;
}

/** One interrupt, and what became of it. */
export interface Approval {
  readonly runId: string;
  readonly interruptId: string;
  readonly reason: string;
  readonly tool?: { readonly name: string; readonly arguments: string };
  readonly requestedAt: string;
  readonly expiresAt?: string;
  /** `answered` is for an interrupt that asked anything but yes or no. */
  readonly status: "pending" | "approved" | "denied" | "answered" | "cancelled" | "expired";
  readonly answer?: unknown;
  /** Absent for an anonymous visitor. */
  readonly decidedBy?: string;
  readonly decidedAt?: string;
}

/** All that is stored of a thread, but for the log of its events. */
export interface ThreadExport extends ThreadSummary {
  readonly format: 1;
  readonly messages: readonly Message[];
  readonly state: unknown;
  readonly runs: readonly RunSummary[];
  readonly approvals: readonly Approval[];
}
