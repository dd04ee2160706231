import { effect } from "@preact/signals-core";
import { Gallery } from "../client/edits/gallery.ts";
import type { CallStage } from "../client/mode.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { OUTCOME_UNKNOWN } from "../protocol/tool-results.ts";
import { activityIdOf, MCP_ACTIVITY } from "./wire.ts";

/** How far an app's tool call has come. */
export interface Progress {
  input: JsonObject;
  /** More of the input is to come. */
  partial?: boolean;
  /** The edit that the input and the end are those of, if any. */
  edit?: string;
  end?: { method: "tool-result" | "tool-cancelled"; params: JsonObject } | undefined;
}

/** An activity's content. The reader is subscribed to it. */
export function contentOf(thread: ThreadModel, messageId: string, activityType = MCP_ACTIVITY): JsonObject {
  const message = thread.replica.watch("message", messageId).transcript.get(messageId);
  return message?.role === "activity" && message.activityType === activityType ? message.content : {};
}

/** The arguments and result that an app's latest edit left it with. The reader is subscribed to that. */
export function latestEdit(
  thread: ThreadModel,
  ui: string,
): { key: string; input: JsonObject; result: JsonObject } | undefined {
  const { key = "", kept: { input, result } = {} } = Gallery.of(thread).editsOf(ui).at(-1) ?? {};
  return isObject(input) && isObject(result) ? { key, input, result } : undefined;
}

export function activityProgress(thread: ThreadModel, messageId: string): Progress {
  const { toolInput, result } = contentOf(thread, messageId);
  return {
    input: isObject(toolInput) ? toolInput : {},
    end: isObject(result) ? { method: "tool-result", params: result } : undefined,
  };
}

export function callProgress({ thread, ref, key, props }: CallStage): Progress {
  const edit = latestEdit(thread, key);
  if (edit) return { input: edit.input, edit: edit.key, end: { method: "tool-result", params: edit.result } };

  const { status, args: input, result, error } = props();
  if (status === "inProgress" || status === "executing") return { input, partial: status === "inProgress" };

  const fold = thread.replica.watch("run");
  const answer = fold.transcript.result(ref);
  const end = answer && activityProgress(thread, activityIdOf(ref.callId, answer.id)).end;
  if (end) return { input, end };
  // The activity, which has the whole result, comes after the text that the model gets.
  if (fold.isInLiveTurn(ref.messageId)) return { input };
  if (status === "complete" && answer)
    return { input, end: { method: "tool-result", params: { content: [{ type: "text", text: result }] } } };
  return { input, end: { method: "tool-cancelled", params: { reason: error ?? OUTCOME_UNKNOWN } } };
}

/** Resolves once a call has ended. */
export async function ended(read: () => Progress): Promise<void> {
  let stop = () => {};
  await new Promise<void>((resolve) => {
    stop = effect(() => read().end && resolve());
  });
  stop();
}

/**
 * Tells an app of its call: partial input any number of times, the input once, then one end. Each edit or undo brings
 * another input and result, which goes beyond the specification. Returns a stop.
 */
export function narrate(read: () => Progress, tell: (method: string, params: JsonObject) => void): () => void {
  let last: JsonObject | undefined;
  let toldInput = false;
  let ended: { edit: string | undefined } | undefined;
  return effect(() => {
    const { input, partial, end, edit } = read();
    if (ended && (ended.edit === edit || !end)) return;
    if (ended) toldInput = false;
    if (!toldInput && !partial) tell("tool-input", { arguments: input });
    else if (!toldInput && input !== last && Object.keys(input).length)
      tell("tool-input-partial", { arguments: input });
    if (end) tell(end.method, end.params);
    last = input;
    toldInput ||= !partial;
    ended = end && { edit };
  });
}
