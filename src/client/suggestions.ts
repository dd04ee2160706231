import { computed, effect, signal, untracked } from "@preact/signals-core";
import { cached } from "../protocol/cached.ts";
import type { Suggestion } from "./definitions.ts";
import { steady } from "./steady.ts";
import type { ThreadModel } from "./thread-model.ts";

export interface SuggestionList {
  /** Those that the agent has made, and then those that were given. */
  suggestions: readonly { title: string; message: string }[];
  isLoading: boolean;
}

/** The value for a server render and for hydration. Hooks register suggestions only once they are mounted. */
export const SERVER_SUGGESTIONS: SuggestionList = { suggestions: [], isLoading: false };

export const spelledOut = (suggestion: Suggestion): { title: string; message: string } =>
  typeof suggestion === "string" ? { title: suggestion, message: suggestion } : suggestion;

/** One thread's suggestions. The agent is asked for them only while something shows them, and once for each turn. */
class Suggestions {
  readonly #thread: ThreadModel;
  #stop: (() => void) | undefined;
  readonly #made = signal<{ key: string; list: SuggestionList["suggestions"] } | undefined>(undefined, {
    // Not from within the read that caused this.
    watched: () => queueMicrotask(() => this.#watch(true)),
    unwatched: () => queueMicrotask(() => this.#watch(false)),
  });

  constructor(thread: ThreadModel) {
    this.#thread = thread;
  }

  readonly #sources = steady(() =>
    this.#thread.definitions.suggestions.all(this.#thread.agentId).map((entry) => entry()),
  );

  /** What to ask, and after which message, or nothing while there is no call to. */
  readonly #request = steady(() => {
    const asked = this.#sources.value.filter(({ instructions }) => instructions);
    if (!asked.length || !this.#thread.loaded.value || this.#thread.status.get() !== "idle") return undefined;
    const instructions = asked.map((source) => source.instructions).join("\n");
    const count = Math.max(...asked.map((source) => source.count ?? 3));
    const last = this.#thread.messages.get().findLast(({ role }) => role !== "activity");
    return { instructions, count, key: JSON.stringify([instructions, count, last?.id]) };
  });

  readonly list = computed((): SuggestionList => {
    const [made, request] = [this.#made.value, this.#request.value];
    const isFresh = made?.key === request?.key;
    const given = this.#sources.value.flatMap(({ suggestions = [] }) => suggestions.map(spelledOut));
    return {
      suggestions: [...((isFresh && made?.list) || []), ...given],
      isLoading: request !== undefined && !isFresh,
    };
  });

  #watch(isWatched: boolean): void {
    this.#stop?.();
    this.#stop = isWatched ? effect(() => this.#ask()) : undefined;
  }

  #ask(): (() => void) | undefined {
    const request = this.#request.value;
    if (!request || request.key === this.#made.peek()?.key) return undefined;
    const stop = new AbortController();
    untracked(async () => {
      const list = await import("./suggest.ts")
        .then(({ suggest }) => suggest(this.#thread, request, stop.signal))
        .catch(() => []);
      if (!stop.signal.aborted) this.#made.value = { key: request.key, list };
    });
    return () => stop.abort();
  }
}

const all = new WeakMap<ThreadModel, Suggestions>();

/** The reader is subscribed. */
export function suggestionsOf(thread: ThreadModel): SuggestionList {
  return cached(all, thread, () => new Suggestions(thread)).list.value;
}
