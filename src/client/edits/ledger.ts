import { idsIn, setAside } from "../../protocol/branches.ts";
import { cached } from "../../protocol/cached.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { forkIn, noteOf } from "../../protocol/notes.ts";
import type { CallRef, Transcript } from "../../protocol/transcript.ts";
import { callsIn } from "../../protocol/transcript.ts";
import type { ToolCall } from "../../protocol/types.ts";
import { uiIdIn } from "../../protocol/ui-ids.ts";
import { type Change, changeIn, UPDATE_TOOL } from "./change.ts";

export interface Call {
  /** Its name in the thread. */
  readonly key: string;
  readonly ref: CallRef;
  readonly call: ToolCall;
}

/** A call that changed a UI which was there before it. */
export interface Edit {
  readonly key: string;
  /** The key of that UI. */
  readonly ui: string;
  /** Absent if the call was of the UI's own tool, whose mode reads it. */
  readonly change: Change | undefined;
  readonly kept: JsonObject | undefined;
}

/** An edit that is on screen to see whether it works, and has no result yet. */
export type Trial = Pick<Edit, "key" | "ui" | "kept">;

const changes = new WeakMap<ToolCall, Change | undefined>();

/**
 * What a thread's history says of its UIs. That history only grows: an edit is a call, and an undo or a failure to
 * show is a note. So this is a pure reading of it, and the same live, in another tab and after a reload.
 */
export class Ledger {
  readonly calls = new Map<string, Call>();
  /** The key of each UI by its id, and the reverse. */
  readonly keys = new Map<string, string>();
  readonly ids = new Map<string, string>();
  /** The UIs whose id stands in no result, so that the model must be told it. */
  readonly unannounced = new Set<string>();
  /** Every edit, undone or not. */
  readonly edits = new Map<string, Edit>();
  readonly undone = new Set<string>();
  /** The calls that could not be shown. */
  readonly failed = new Set<string>();
  /** For a call that failed, and each try at repairing it: all of them, in order. */
  readonly attempts = new Map<string, Call[]>();
  /** The ids of the messages and calls on other branches. */
  readonly #setAside = new Set<string>();
  readonly #inForce = new Map<string, Edit[]>();

  constructor(transcript: Transcript, trial?: Trial) {
    const kept = new Map<string, JsonObject>();
    /** The failures of this turn that no call has set out to repair. */
    let broken: Call[] = [];
    for (const message of transcript.list) {
      if (message.role === "user") broken = [];
      for (const call of callsIn(message)) {
        const ref = { messageId: message.id, callId: call.id };
        this.#addCall({ key: transcript.nameOf(ref), ref, call }, broken);
      }
      if (message.role !== "activity") continue;
      const { key, id, outcome } = message.content as { key: string; id: string; outcome?: unknown };
      const fork = forkIn(message);
      if (fork) for (const id of setAside(fork).flatMap(idsIn)) this.#setAside.add(id);
      else if (noteOf("ui", message)) this.#name(key, id, false);
      else if (noteOf("undo", message)) this.undone.add(key);
      else if (noteOf("edit", message) && isObject(outcome)) kept.set(key, outcome);
      else if (noteOf("failure", message)) this.#addFailure(key, broken);
    }

    for (const { key, ref, call } of this.calls.values()) {
      const result = transcript.result(ref);
      const id = result && uiIdIn(result);
      const ui = id ? this.keys.get(id) : key === trial?.key && !result ? trial.ui : undefined;
      if (ui !== undefined && ui !== key) this.#addEdit(key, ui, call, id ? kept.get(key) : trial?.kept);
      else if (id && call.function.name !== UPDATE_TOOL) this.#name(key, id, true);
    }
  }

  /** The edits of a UI that have not been undone, oldest first. */
  editsOf(ui: string): readonly Edit[] {
    return this.#inForce.get(ui) ?? [];
  }

  /** Whether nothing of a call is to show. */
  isVoid(key: string): boolean {
    const isElsewhere = this.#setAside.has(key.split("\n")[0] as string) && !this.calls.has(key);
    return this.failed.has(key) || this.undone.has(key) || isElsewhere;
  }

  #name(key: string, id: string, announced: boolean): void {
    if (this.keys.has(id)) return;
    this.keys.set(id, key);
    this.ids.set(key, id);
    if (!announced) this.unannounced.add(key);
  }

  #addCall(entry: Call, broken: Call[]): void {
    this.calls.set(entry.key, entry);
    const index = broken.findIndex(({ call }) => call.function.name === entry.call.function.name);
    const attempts = index >= 0 && this.attempts.get((broken.splice(index, 1)[0] as Call).key);
    if (!attempts) return;
    attempts.push(entry);
    this.attempts.set(entry.key, attempts);
  }

  #addFailure(key: string, broken: Call[]): void {
    const entry = this.calls.get(key);
    if (!entry || this.failed.has(key)) return;
    this.failed.add(key);
    cached(this.attempts, key, () => [entry]);
    broken.push(entry);
  }

  #addEdit(key: string, ui: string, call: ToolCall, kept: JsonObject | undefined): void {
    const { name, arguments: text } = call.function;
    const edit = {
      key,
      ui,
      kept,
      change: name === UPDATE_TOOL ? cached(changes, call, () => changeIn(text)) : undefined,
    };
    this.edits.set(key, edit);
    if (!this.undone.has(key)) cached(this.#inForce, ui, () => []).push(edit);
  }
}
