import type { JsonObject } from "../../protocol/json.ts";
import type { ThreadModel } from "../thread-model.ts";
import type { Change, Field } from "./change.ts";

/** What an edit brought that its arguments do not say. */
export interface Outcome {
  /** Stored in the thread, so that showing the edit again repeats no work. */
  kept: JsonObject;
  /** For the model. */
  result: string;
}

/** One UI that can be changed. */
export interface Editable {
  /** The name of the call or activity that it came from. */
  key: string;
  /** What the model would know it by. */
  title(): string;
  /** Throws if the change cannot be made, in words for the model. It changes nothing on screen. */
  prepare(change: Change): Promise<Outcome | undefined> | undefined;
  /** What is wrong with it as it stands, as far as that is known with no screen. */
  faults?(): readonly string[];
  /** What the person has entered in it, if anything. */
  entries?(): JsonObject | undefined;
}

/** One kind of UI's part in editing. */
export interface Editor {
  /** The lists of `update_ui` that it takes. */
  fields: readonly Field[];
  /** Tells the model what those do. */
  help: string;
  list(thread: ThreadModel): Editable[];
  /** Judges a finished call with no screen, and throws if it is faulty. Returns the key of the UI that it drew on. */
  judge?(thread: ThreadModel, key: string, toolName: string): string | undefined;
}

/** One UI on one screen. */
export interface Showing {
  /** Absent on React Native. */
  element: HTMLElement | undefined;
  /** Resolves once the UI as it now stands has had its chance to fail. */
  settled?(): Promise<unknown>;
  faults(): readonly string[];
}

const BRIEF = 160;

export function brief(text: string): string {
  return text.length > BRIEF ? `${text.slice(0, BRIEF)}…` : text;
}
