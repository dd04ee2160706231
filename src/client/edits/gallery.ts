import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { cached } from "../../protocol/cached.ts";
import { steady } from "../steady.ts";
import type { ThreadModel } from "../thread-model.ts";
import { flush } from "../ticks.ts";
import type { Change } from "./change.ts";
import type { Showing } from "./editor.ts";
import { type Edit, Ledger, type Trial } from "./ledger.ts";

const startsWith = (edits: readonly Edit[], first: readonly Edit[]) =>
  first.every(({ key, change }, i) => key === edits[i]?.key && change === edits[i].change);

/** One thread's generated UIs: what its history says of them, and where they are on screen. */
export class Gallery {
  static readonly #all = new WeakMap<ThreadModel, Gallery>();

  static of(thread: ThreadModel): Gallery {
    return cached(Gallery.#all, thread, () => new Gallery(thread));
  }

  readonly trial = signal<Trial | undefined>(undefined);
  readonly #thread: ThreadModel;
  readonly #showings = new Map<string, Set<Showing>>();
  readonly #edits = new Map<string, ReadonlySignal<readonly Edit[]>>();

  private constructor(thread: ThreadModel) {
    this.#thread = thread;
  }

  /** A call that joins a message already there changes no order. This tells of it, and not of each of its tokens. */
  readonly #openCalls = computed(() => this.#thread.replica.watch("call").transcript.unanswered.length);

  readonly ledger = computed(() => {
    this.#openCalls.value;
    return new Ledger(this.#thread.replica.watch("order").transcript, this.trial.value);
  });

  /** The edits in force on a UI. The reader is subscribed to those alone. */
  editsOf(ui: string): readonly Edit[] {
    const same = (a: readonly Edit[], b: readonly Edit[]) => a.length === b.length && startsWith(a, b);
    return cached(this.#edits, ui, () => steady(() => this.ledger.value.editsOf(ui), same)).value;
  }

  /**
   * Makes a function that gives a UI as it is to show: its original with each edit applied. A new edit costs one step.
   * One that no longer applies, as when two tabs undo and edit at once, is passed over.
   */
  folding<T>(ui: string, apply: (value: T, change: Change) => T): (original: T) => T {
    let last: { original: T; edits: readonly Edit[]; value: T } | undefined;
    return (original) => {
      const edits = this.editsOf(ui);
      const from = last?.original === original && startsWith(edits, last.edits) ? last : { value: original, edits: [] };
      const value = edits.slice(from.edits.length).reduce((before, { change }) => {
        try {
          return change ? apply(before, change) : before;
        } catch {
          return before;
        }
      }, from.value);
      last = { original, edits, value };
      return value;
    };
  }

  /** Only a UI's latest edit can be undone, so that it always returns to a form that is known to work. */
  canUndo(key: string): boolean {
    const edit = this.ledger.value.edits.get(key);
    return edit !== undefined && this.editsOf(edit.ui).at(-1)?.key === key && this.trial.value?.key !== key;
  }

  undo(key: string): void {
    if (!this.canUndo(key)) return;
    this.#thread.note("undo", { key });
    flush();
  }

  /** Says that a UI is on screen, until the returned function is called. */
  show(ui: string, showing: Showing): () => void {
    const showings = cached(this.#showings, ui, () => new Set());
    showings.add(showing);
    return () => void showings.delete(showing);
  }

  showingsOf(ui: string): Showing[] {
    return [...(this.#showings.get(ui) ?? [])];
  }

  /** What is wrong with a UI on any screen. */
  faultsOf(ui: string): string[] {
    return [...new Set(this.showingsOf(ui).flatMap((showing) => showing.faults()))];
  }
}
