import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { useEffect, useLayoutEffect, useMemo, useState, useSyncExternalStore } from "react";

/** React 18 warns of a layout effect on the server, where no effect runs anyway. */
export const useCommitEffect = typeof window === "undefined" ? useEffect : useLayoutEffect;

/**
 * The value of a function of signals. The component renders again when that changes, and not otherwise.
 * `getServerSnapshot` replaces `compute` during a server render and hydration.
 */
export function useComputed<T>(compute: () => T, dependencies: readonly unknown[], getServerSnapshot?: () => T): T {
  const [subscribe, get] = useMemo(() => {
    const value = computed(compute);
    return [(notify: () => void) => value.subscribe(notify), () => value.value] as const;
  }, dependencies);
  return useSyncExternalStore(subscribe, get, getServerSnapshot ?? get);
}

/** A value of the latest committed render, as a signal for models to read. */
export function useLatest<T>(value: T): ReadonlySignal<T> {
  const [latest] = useState(() => signal(value));
  useCommitEffect(() => {
    latest.value = value;
  });
  return latest;
}
