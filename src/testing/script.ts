import { VitrineError } from "../protocol/errors.ts";

/** One answer. A string is its text. */
export type Reply =
  | string
  | {
      text?: string;
      reasoning?: string;
      /** `args` given as a string is sent raw, so it can be bad JSON. */
      toolCalls?: { name: string; args?: unknown }[];
      /** Fails the call, after the rest has streamed. */
      error?: unknown;
    };

export interface ScriptOptions {
  /** The pause between chunks. Default: 0. */
  delayMs?: number;
  /** Characters in a chunk. Default: 8. */
  chunkSize?: number;
}

/** By code point, so that no chunk ends in half a character. */
export function chunksOf(text: string, size: number): string[] {
  return text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
}

export const argumentsText = (args: unknown = {}): string => (typeof args === "string" ? args : JSON.stringify(args));

/** The script's answer to the last of the `questions` so far. */
export function answerOf<Question, Answer>(
  script: readonly Answer[] | ((question: Question) => Answer | Promise<Answer>),
  questions: readonly Question[],
): Answer | Promise<Answer> {
  if (typeof script === "function") return script(questions.at(-1) as Question);
  const answer = script[questions.length - 1];
  if (answer !== undefined) return answer;
  throw new VitrineError(
    "model_error",
    `The script has no reply for call ${questions.length}: it has ${script.length}.`,
  );
}
