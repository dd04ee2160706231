import { effect, untracked } from "@preact/signals-core";

/** A value that changes. */
export interface Readable<T> {
  /** The value now. It keeps its identity until it changes. */
  get(): T;
  /** Calls `listener` after a change, at most every 30 ms while an agent streams. Returns a function that stops it. */
  subscribe(listener: (value: T) => void): () => void;
}

/** Publishes a function of signals. */
export function readable<T>(get: () => T, onSubscribe?: () => void): Readable<T> {
  return {
    get,
    subscribe(listener) {
      let last = untracked(get);
      const stop = effect(() => {
        const value = get();
        if (Object.is(value, last)) return;
        last = value;
        try {
          untracked(() => listener(value));
        } catch (error) {
          // Thrown on, it would end the run that caused the change.
          console.error(error);
        }
      });
      onSubscribe?.();
      return stop;
    },
  };
}

/** A function of `key()` that is worked out again only when the key changes, and is never a frame behind. */
export function remembering<K, T>(key: () => K, derive: (key: K) => T): () => T {
  let last: { key: K; value: T } | undefined;
  return () => {
    const now = key();
    if (!last || last.key !== now) last = { key: now, value: derive(now) };
    return last.value;
  };
}
