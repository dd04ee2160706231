import type { Fold } from "../protocol/fold.ts";
import { hasExpired } from "../protocol/interrupts.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { Approval, RunSummary } from "../protocol/thread-export.ts";
import type { Interrupt, ResumeEntry } from "../protocol/types.ts";
import type { ThreadRecord, ThreadStore } from "../stores/thread-store.ts";
import type { AgentRecords } from "./agent.ts";

const now = () => new Date().toISOString();

export const runRecordId = (runId: string): string => JSON.stringify(["run", runId]);
const approvalRecordId = (runId: string | undefined, { id }: Interrupt) => JSON.stringify(["approval", runId, id]);

/** `cursor` is that of its first append. */
export function runBegun(id: string, cursor: number, startedBy: string | undefined): ThreadRecord {
  return { id: runRecordId(id), fields: { id, cursor, status: "running", startedBy, startedAt: now() } };
}

/** The end of a fold's latest run, and each approval that it asks for. */
export function runEnded({ standing: { run, interrupts }, transcript }: Fold): ThreadRecord[] {
  const runId = run?.id ?? "";
  const requests = (run?.status === "interrupt" ? interrupts : []).map((interrupt) => {
    const { id: interruptId, reason, toolCallId = "", expiresAt } = interrupt;
    const ref = transcript.findCall(toolCallId);
    const tool = ref && transcript.call(ref)?.function;
    const fields = { runId, interruptId, reason, tool, requestedAt: now(), expiresAt, status: "pending" };
    return { id: approvalRecordId(runId, interrupt), fields };
  });
  return [{ id: runRecordId(runId), fields: { ...run, steps: undefined, endedAt: now() } }, ...requests];
}

function statusOf(interrupt: Interrupt, { status, payload }: ResumeEntry): Approval["status"] {
  if (status === "cancelled") return hasExpired(interrupt) ? "expired" : "cancelled";
  const approved = isObject(payload) ? payload.approved : undefined;
  return typeof approved !== "boolean" ? "answered" : approved ? "approved" : "denied";
}

/** Answers that a fold has just admitted. */
export function decided(
  { standing }: Fold,
  answers: readonly ResumeEntry[],
  decidedBy: string | undefined,
): ThreadRecord[] {
  return answers.flatMap((answer) => {
    const interrupt = standing.interrupts.find(({ id }) => id === answer.interruptId);
    if (!interrupt) return [];
    const fields = { status: statusOf(interrupt, answer), answer: answer.payload, decidedBy, decidedAt: now() };
    return { id: approvalRecordId(standing.run?.id, interrupt), fields };
  });
}

/** Gives an agent its records in the thread `key`. It appends them to `pending`, for the log's next write. */
export function createAgentRecords(store: ThreadStore, key: string, pending: ThreadRecord[]): AgentRecords {
  const getId = (kind: string) => JSON.stringify(["agent", kind]);
  return {
    list: async (kind) => (await store.records(key, getId(kind))).map(({ fields }) => fields.record as JsonObject),
    append: (kind, record) => void pending.push({ id: getId(kind), fields: { record: structuredClone(record) } }),
  };
}

export function summarise(records: readonly ThreadRecord[]): { runs: RunSummary[]; approvals: Approval[] } {
  const merged = new Map<string, object>();
  for (const { id, fields } of records) {
    const { cursor: _, ...rest } = fields;
    merged.set(id, { ...merged.get(id), ...rest });
  }
  const all = [...merged.values()] as (RunSummary | Approval)[];
  const approvals = all.filter((record) => "interruptId" in record);
  return {
    runs: all.filter((record) => "id" in record),
    approvals: approvals.map((one) =>
      one.status === "pending" && hasExpired(one) ? { ...one, status: "expired" } : one,
    ),
  };
}
