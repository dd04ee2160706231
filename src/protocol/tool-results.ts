import { isObject } from "./json.ts";
import { parseContentParts } from "./media-types.ts";
import type { CallRef } from "./transcript.ts";
import type { ContentPart, EventOf, MessageOf } from "./types.ts";

/** TOOL_CALL_RESULT has no field for a failure. AG-UI's own middleware reports one under this metadata key. */
const RESULT_METADATA = "ag-ui:tool-result";

/** In a result's metadata: the JSON of the arguments that the call ran with, where the person who approved it changed them. */
export const EDITED_ARGUMENTS = "vitrine:edited-arguments";

/** The result of a call that may or may not have taken effect. */
export const OUTCOME_UNKNOWN = "Interrupted before it gave a result: outcome unknown.";

/** The result of a call that waited for a person who moved on, or said no. */
export const NOT_APPROVED = "Not approved by the user, so it was not run.";

/** What a handler returned, as the text that the model reads. */
export function resultText(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "Done.");
}

/** What a handler returned, as a result's content: its parts if it has media, and otherwise text. */
export function toResultContent(value: unknown): string | ContentPart[] {
  return parseContentParts(value) ?? resultText(value);
}

/** The text of a message's content, without its media. */
export function textOf(content: string | readonly ContentPart[] | undefined): string {
  if (typeof content === "string") return content;
  return content?.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n") ?? "";
}

/** The fields of a TOOL_CALL_RESULT that reports a failure. Many agents read only `content`, so it is said there too. */
export function failedResult(reason: string): { content: string; metadata: Record<string, unknown> } {
  return { content: `Error: ${reason}`, metadata: { [RESULT_METADATA]: { error: reason } } };
}

/** The failure that a result reports, if any. */
export function failureOf({ metadata, content }: EventOf<"TOOL_CALL_RESULT">): string | undefined {
  const result = metadata?.[RESULT_METADATA];
  if (!isObject(result) || !result.error) return undefined;
  return typeof result.error === "string" ? result.error : textOf(content);
}

/** The message that answers a call. Its id is derived, so that a result that is sent twice is stored once. */
export function resultMessage(
  { messageId, callId }: CallRef,
  content: string | ContentPart[],
  error?: string,
): MessageOf<"tool"> {
  const id = messageId === callId ? `${callId}-result` : `${messageId}-${callId}-result`;
  return { id, role: "tool", toolCallId: callId, content, ...(error !== undefined && { error }) };
}

export function failureMessage(ref: CallRef, reason: string): MessageOf<"tool"> {
  return resultMessage(ref, failedResult(reason).content, reason);
}
