import { type PastCall, pastCalls, takeRepeated } from "../protocol/branches.ts";
import { coded, VitrineError } from "../protocol/errors.ts";
import { pendingCalls } from "../protocol/fold.ts";
import { isResuming } from "../protocol/interrupts.ts";
import { checkArguments, type Schema } from "../protocol/schema.ts";
import { failureMessage, NOT_APPROVED, OUTCOME_UNKNOWN, toResultContent } from "../protocol/tool-results.ts";
import type { CallRef } from "../protocol/transcript.ts";
import { nextUiId, uiResult } from "../protocol/ui-ids.ts";
import { unknownTool } from "./calls.ts";
import type { Tool } from "./definitions.ts";
import type { ThreadModel } from "./thread-model.ts";
import { untilAborted } from "./until-aborted.ts";

export function isAvailable({ available = true }: Tool<Schema>, agentId: string): boolean {
  return typeof available === "function" ? available(agentId) : available;
}

/** With no `signal`, the call is left over from a turn that is past. */
async function runCall(thread: ThreadModel, ref: CallRef, signal?: AbortSignal, past: PastCall[] = []): Promise<void> {
  const { calls, definitions, agentId, threadId } = thread;
  const { name, arguments: text } = calls.stated(ref);
  const tool = calls.toolOf(ref) as Tool<Schema>;
  if (definitions.presenter && (tool.display || !tool.handler))
    return definitions.presenter.present(thread, ref, tool, signal);
  const { args, repairs, error } = await checkArguments(tool.parameters, text);
  if (signal?.aborted) return;
  if (error) return calls.refuse(ref, error);
  calls.reportRepairs(ref, repairs);
  if (tool.display) {
    // No chat is there to draw it. One that has nothing to draw it with is the app's to show.
    const id = nextUiId(thread.replica.fold.transcript.list);
    return void calls.answer(ref, uiResult(id, tool.render ? "accepted" : "rendered"));
  }
  if (!tool.handler || !signal) return;
  if (!isAvailable(tool, agentId))
    return calls.refuse(ref, new VitrineError("unknown_tool", `The tool "${name}" is not available now.`));
  const repeated = takeRepeated(past, calls.stated(ref));
  if (repeated)
    return void (repeated.error
      ? calls.record(failureMessage(ref, repeated.error))
      : calls.answer(ref, repeated.result));
  try {
    const value = await tool.handler(args, { agentId, threadId, signal, toolCallId: ref.callId });
    if (!signal.aborted) calls.answer(ref, toResultContent(value));
  } catch (cause) {
    if (!signal.aborted) calls.refuse(ref, coded(cause, "tool_failed"));
  }
}

/** Runs or refuses, each on its own and all at once, the calls of a run that has just finished. */
export async function runCalls(thread: ThreadModel, signal: AbortSignal): Promise<void> {
  const ours = pendingCalls(thread.replica.fold).filter((ref) => thread.calls.toolOf(ref));
  const past = pastCalls(thread.replica.fold.transcript.list);
  await untilAborted(Promise.all(ours.map((ref) => runCall(thread, ref, signal, past))), signal);
  if (signal.aborted) await closeCalls(thread);
}

/** Answers every open call with what is known of it. No handler runs. */
export async function closeCalls(thread: ThreadModel): Promise<void> {
  const { calls } = thread;
  for (const ref of pendingCalls(thread.replica.fold)) {
    const fate = calls.fate(ref);
    if (fate === "paused" && isResuming(thread.replica.fold)) continue;
    if (fate === "display") await runCall(thread, ref);
    else if (fate === "unknown") calls.refuse(ref, unknownTool(calls.stated(ref).name));
    else if (fate === "unreported") calls.answer(ref, "");
    else calls.record(failureMessage(ref, fate === "person" ? NOT_APPROVED : OUTCOME_UNKNOWN));
  }
}
