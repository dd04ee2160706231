import {
  computed,
  DestroyRef,
  effect,
  inject,
  NgZone,
  PLATFORM_ID,
  type Signal,
  signal,
  untracked,
} from "@angular/core";
import type { ThreadIds } from "../client/client.ts";
import { readable } from "../client/readable.ts";
import type { Live } from "../client/registry.ts";
import {
  actionsOf,
  readValue,
  type ThreadActions,
  type ThreadValues,
  unloadedValues,
  VALUE_NAMES,
} from "../client/thread-values.ts";
import { injectClientModel } from "./provider.ts";

/** A thread, with its values as signals. */
export type Agent<State = unknown> = ThreadActions<State> & {
  readonly [Name in keyof ThreadValues<State>]: Signal<ThreadValues<State>[Name]>;
};

/** Makes Angular signals of functions that read ours. One that nothing reads is never subscribed. */
export function injectBridge(): <T>(source: () => () => T) => Signal<T> {
  const stops = new Set<() => void>();
  let live = inject(PLATFORM_ID) === "browser";
  inject(DestroyRef).onDestroy(() => {
    live = false;
    for (const stop of stops) stop();
  });

  return (source) => {
    const changes = signal(0);
    let stop = () => {};
    stops.add(() => stop());
    return computed(() => {
      changes();
      const value = readable(source());
      stop();
      if (live) stop = value.subscribe(() => untracked(() => changes.update((count) => count + 1)));
      return value.get();
    });
  };
}

/**
 * A thread and what can be done with it. `ids` may be a function of signals.
 *
 * @example readonly agent = injectAgent(); // {{ agent.status() }}
 */
export function injectAgent<State = unknown>(ids: Live<ThreadIds> = {}): Agent<State> {
  const [client, zone, bridge] = [injectClientModel(), inject(NgZone), injectBridge()];
  const isBrowser = inject(PLATFORM_ID) === "browser";
  const readIds = () => (typeof ids === "function" ? ids() : ids);
  const thread = bridge(() => {
    const requestedIds = readIds();
    return () => client.model(requestedIds);
  });
  if (isBrowser) effect(() => zone.runOutsideAngular(() => thread().ready));

  const values = [...VALUE_NAMES, "agentId" as const, "threadId" as const].map((name) => [
    name,
    bridge(() => {
      const current = thread();
      if (name === "threadId" && !isBrowser) return () => unloadedValues(current, readIds().threadId).threadId;
      return () => readValue(current, name);
    }),
  ]);
  // Inside the zone, each chunk of a stream would check the whole app.
  return { ...Object.fromEntries(values), ...actionsOf(thread, (act) => zone.runOutsideAngular(() => untracked(act))) };
}

/**
 * Part of the shared state, as a signal.
 *
 * @example readonly count = injectAgentState((state: Todos) => state.todos.length);
 */
export function injectAgentState<State = unknown, Selected = State>(
  selector?: (state: State) => Selected,
  ids?: Live<ThreadIds>,
): Signal<Selected> {
  const { state } = injectAgent<State>(ids);
  return computed(() => (selector ? selector(state()) : (state() as unknown as Selected)));
}
