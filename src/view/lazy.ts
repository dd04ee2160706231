import { signal } from "@preact/signals-core";

export interface Lazy<T> {
  /** The module once it is there. A view that reads it draws again then. */
  get(): T | undefined;
  hasFailed(): boolean;
  /** Starts loading, unless that has begun. It can serve as a behaviour. */
  load(): undefined;
}

/** A module that views can do without for a while. `without` says what is lost if it never comes. */
export function lazy<T>(load: () => Promise<T>, without: string): Lazy<T> {
  const module = signal<T | undefined>(undefined);
  const failed = signal(false);
  let started = false;
  return {
    get: () => module.value,
    hasFailed: () => failed.value,
    load() {
      if (started) return;
      started = true;
      load().then(
        (loaded) => {
          module.value = loaded;
        },
        (error) => {
          failed.value = true;
          console.warn(`Vitrine: a script did not load, so ${without}.`, error);
        },
      );
    },
  };
}
