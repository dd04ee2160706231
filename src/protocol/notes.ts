import type { Message } from "./types.ts";

/** Starts the type of an activity that a client keeps in a thread for its own later use. */
export const NOTE_PREFIX = "vitrine.";

export function isNote(message: Message): boolean {
  return message.role === "activity" && message.activityType.startsWith(NOTE_PREFIX);
}

/** The content of a message, if it is a note of this kind. */
export function noteOf(kind: string, message: Message): Record<string, unknown> | undefined {
  return message.role === "activity" && message.activityType === NOTE_PREFIX + kind ? message.content : undefined;
}

/** In the metadata of a user message that stands for a click in a generated UI: what to call that. */
export const ACT_METADATA = "vitrine:act";

/** The note at which a thread's branches part. Only a `Branching` makes one. */
export const FORK = "fork";

export interface Fork {
  /** Which branch the thread is on. That one is empty here, since its messages follow the note. */
  readonly index: number;
  readonly branches: readonly Message[][];
}

export const forkIn = (message: Message | undefined): Fork | undefined =>
  message && (noteOf(FORK, message) as Fork | undefined);

/** The note of what a person thinks of the message whose id is its `key`. */
export const FEEDBACK = "feedback";

/** `null` takes a rating back. */
export type Rating = "up" | "down" | null;
