import { computed, type ReadonlySignal } from "@preact/signals-core";
import { jsonEqual } from "../protocol/json.ts";

/** A computed that keeps its last value, and so leaves its readers alone, when the new one is the `same`. */
export function steady<T>(compute: () => T, same: (a: T, b: T) => boolean = jsonEqual): ReadonlySignal<T> {
  let last: { value: T } | undefined;
  return computed(() => {
    const value = compute();
    if (!last || !same(last.value, value)) last = { value };
    return last.value;
  });
}
