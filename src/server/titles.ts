import { textOf } from "../protocol/tool-results.ts";
import type { Message } from "../protocol/types.ts";

export const MAX_TITLE = 200;
const AUTOMATIC = 60;

/** Text as one line no longer than `length`, with no character cut in two. */
export function asTitle(text: string, length = MAX_TITLE): string {
  const line = text.replace(/[\s\p{Cc}\p{Cs}]+/gu, " ").trim();
  if (line.length <= length) return line;
  return `${line.slice(0, new Intl.Segmenter().segment(line.slice(0, 2 * length)).containing(length - 1)?.index).trimEnd()}…`;
}

/** A thread's first words, or nothing if it has no message. */
export function titleOf(messages: readonly Message[]): string | undefined {
  const first = messages.find(({ role }) => role === "user" || role === "assistant");
  return first && asTitle(textOf(first.content as Parameters<typeof textOf>[0]), AUTOMATIC);
}
