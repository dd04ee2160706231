import { noteOf } from "./notes.ts";
import type { Message } from "./types.ts";

/** `accepted` means valid and stored, but seen on no screen yet. */
export type UiStatus = "rendered" | "updated" | "accepted";

const UI_RESULT = /^\{"id":"(ui-\d+)","status":"(?:rendered|updated|accepted)"/;

/** The result of a call that showed or changed a UI. */
export function uiResult(id: string, status: UiStatus, result?: string): string {
  return JSON.stringify({ id, status, result });
}

/** The id that a message gives a UI: as a call's result or, where that is not ours to write, as a note. */
export function uiIdIn(message: Message): string | undefined {
  const { role, content } = message;
  if (role === "tool" && typeof content === "string") return UI_RESULT.exec(content)?.[1];
  return noteOf("ui", message)?.id as string | undefined;
}

/** The number in the highest id so far. */
export function lastUiNumber(messages: readonly Message[]): number {
  return messages.reduce((last, message) => Math.max(last, Number(String(uiIdIn(message)).slice(3)) || 0), 0);
}

export const nextUiId = (messages: readonly Message[]): string => `ui-${lastUiNumber(messages) + 1}`;
