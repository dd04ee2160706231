import {
  type ComputedRef,
  computed,
  type MaybeRefOrGetter,
  onMounted,
  onScopeDispose,
  shallowRef,
  toValue,
  watch,
} from "vue";
import type { ThreadIds } from "../client/client.ts";
import { readable } from "../client/readable.ts";
import {
  actionsOf,
  readValue,
  type ThreadActions,
  type ThreadValues,
  unloadedValues,
  VALUE_NAMES,
} from "../client/thread-values.ts";
import { useClientModel } from "./provider.ts";
import { isServerRendered, useSignals } from "./signals.ts";

/** A thread, with its values as refs. */
export type Agent<State = unknown> = ThreadActions<State> & {
  readonly [Name in keyof ThreadValues<State>]: ComputedRef<ThreadValues<State>[Name]>;
};

/** Ids, or a ref or getter of them. Each may be a ref or a getter too. */
export type ReactiveIds = MaybeRefOrGetter<{ [Name in keyof ThreadIds]: MaybeRefOrGetter<ThreadIds[Name]> }>;

/**
 * A thread and what can be done with it. A ref that nothing reads costs nothing.
 *
 * @example const { messages, status, send } = useAgent();
 */
export function useAgent<State = unknown>(ids: ReactiveIds = {}): Agent<State> {
  const client = useClientModel();
  const finder = computed(() => {
    const { agentId, threadId } = toValue(ids);
    const [model, wanted] = [client.value, { agentId: toValue(agentId), threadId: toValue(threadId) }];
    return () => model.model(wanted);
  });
  const thread = useSignals(() => finder.value);
  const mounted = shallowRef(false);
  const usesServerSnapshot = isServerRendered();
  const stops = new Map<string, () => void>();

  function follow(name: keyof ThreadValues<State>): ComputedRef<unknown> {
    const changes = shallowRef(0);
    return computed(() => {
      changes.value;
      const current = thread.value;
      if (!mounted.value && usesServerSnapshot) return unloadedValues(current, toValue(toValue(ids).threadId))[name];
      if (!mounted.value) return readValue(current, name);
      const value = readable(() => readValue(current, name));
      stops.get(name)?.();
      stops.set(
        name,
        value.subscribe(() => changes.value++),
      );
      return value.get();
    });
  }

  onMounted(() => {
    mounted.value = true;
    watch(thread, (current) => current.ready, { immediate: true });
  });
  onScopeDispose(() => {
    mounted.value = false;
    for (const stop of stops.values()) stop();
  });
  const values = [...VALUE_NAMES, "agentId" as const, "threadId" as const].map((name) => [name, follow(name)]);
  return { ...Object.fromEntries(values), ...actionsOf(() => thread.value) };
}

/**
 * Part of the shared state, as a ref.
 *
 * @example const count = useAgentState((state: Todos) => state.todos.length);
 */
export function useAgentState<State = unknown, Selected = State>(
  selector?: (state: State) => Selected,
  ids?: ReactiveIds,
): ComputedRef<Selected> {
  const { state } = useAgent<State>(ids);
  return computed(() => (selector ? selector(state.value) : (state.value as unknown as Selected)));
}
