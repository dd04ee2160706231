import { computed, signal } from "@preact/signals-core";
import type { ThreadModel } from "../client/thread-model.ts";

const LONG = 200;
/** How many messages a long thread opens with, and how many more each look back adds. */
const STEP = 50;

/** The part of a long thread that a chat draws. It only ever grows, so nothing that has been seen loses its state. */
export class HistoryWindow {
  readonly #thread: ThreadModel;
  readonly #chosen = signal<string | undefined>(undefined);
  /** The first message when the history had loaded, or `null` if that was short enough to show whole. */
  #opening: string | null | undefined;

  #first: string | undefined;

  constructor(thread: ThreadModel) {
    this.#thread = thread;
  }

  /** The position of the first message to draw. */
  readonly start = computed(() => {
    const { ids } = this.#thread.replica.watch("order").transcript;
    const isLong = ids.length + this.#thread.replica.older.peek() > LONG;
    if (this.#opening === undefined && (this.#thread.loaded.value || isLong))
      this.#opening = isLong ? ids[this.#stepBack(ids.length)] : null;
    // An agent's snapshot may bring a long history later, in front of what has been drawn.
    const drawn = this.#opening === null ? ids.indexOf(this.#first ?? "") : 0;
    if (drawn > LONG) this.#opening = ids[Math.min(drawn, this.#stepBack(ids.length))];
    this.#first = ids[0];
    return Math.max(0, ids.indexOf(this.#chosen.value ?? this.#opening ?? ""));
  });

  readonly hasMore = computed(() => this.start.value > 0 || this.#thread.hasOlder.get());

  /** Loads more history if all that is here is drawn. None of it shows yet. */
  async load(): Promise<void> {
    if (this.start.peek()) return;
    this.#chosen.value = this.#ids[0];
    await this.#thread.loadOlder();
  }

  showMore(): void {
    this.#chosen.value = this.#ids[this.#stepBack(this.start.peek())];
  }

  showFrom(messageId: string): void {
    const index = this.#ids.indexOf(messageId);
    if (index >= 0 && index < this.start.peek()) this.#chosen.value = messageId;
  }

  get #ids(): readonly string[] {
    return this.#thread.replica.fold.transcript.ids;
  }

  /** To the start of a turn, since a repair is drawn where the first try stands. */
  #stepBack(from: number): number {
    const { transcript } = this.#thread.replica.fold;
    let index = Math.max(0, from - STEP);
    while (index && transcript.get(this.#ids[index] as string)?.role !== "user") index--;
    return index;
  }
}
