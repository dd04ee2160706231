import { computed } from "@preact/signals-core";
import { getCurrentInstance, inject, onMounted, onScopeDispose, type Ref, shallowRef, ssrContextKey, watch } from "vue";

/** Whether the calling component's first render is on a server, or hydrates what a server rendered. */
export function isServerRendered(): boolean {
  // Only a component that is hydrating has an element before it is mounted.
  return Boolean(inject(ssrContextKey, undefined) || getCurrentInstance()?.vnode.el);
}

/**
 * Follows a function of signals as a ref, and starts over when `source` gives another function. It subscribes only once
 * mounted, so a server leaks nothing. In a server-rendered component the value is `getServerSnapshot()` until then.
 */
export function useSignals<T>(source: () => () => T, getServerSnapshot?: () => T): Readonly<Ref<T>> {
  let current = computed(source());
  let stop: (() => void) | undefined;
  const value = shallowRef(getServerSnapshot && isServerRendered() ? getServerSnapshot() : current.peek());
  const follow = () => {
    stop?.();
    stop = current.subscribe((next) => {
      value.value = next;
    });
  };
  onMounted(follow);
  onScopeDispose(() => stop?.());
  watch(
    source,
    (compute) => {
      current = computed(compute);
      follow();
    },
    { flush: "sync" },
  );
  return value;
}
