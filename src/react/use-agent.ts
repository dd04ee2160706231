import { useEffect, useMemo, useRef, useSyncExternalStore } from "react";
import type { ThreadIds } from "../client/client.ts";
import type { Readable } from "../client/readable.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import {
  actionsOf,
  type ThreadActions,
  type ThreadValues,
  unloadedValues,
  VALUE_NAMES,
} from "../client/thread-values.ts";
import { useClientModel } from "./provider.ts";
import { useComputed } from "./signals.ts";

/** A thread, with its values as plain properties. */
export type Agent<State = unknown> = ThreadValues<State> & ThreadActions<State>;

function useThread({ agentId, threadId }: ThreadIds = {}): { thread: ThreadModel; unloaded: ThreadValues<unknown> } {
  const client = useClientModel();
  const thread = useComputed(() => client.model({ agentId, threadId }), [client, agentId, threadId]);
  useEffect(() => void thread.ready, [thread]);
  return useMemo(() => ({ thread, unloaded: unloadedValues(thread, threadId) }), [thread, threadId]);
}

/** A store whose snapshot changes only with the values that have been read from one of its snapshots. */
function trackReads<State>(thread: ThreadModel, unloaded: ThreadValues<unknown>) {
  const actions = actionsOf<State>(() => thread);
  const seen = new Map<Readable<unknown>, unknown>();
  let watch: ((value: Readable<unknown>) => void) | undefined;

  function read(value: Readable<unknown>): unknown {
    if (!seen.has(value)) {
      seen.set(value, value.get());
      watch?.(value);
    }
    return value.get();
  }

  function snapshot(): Agent<State> {
    const agent = { ...unloaded, ...actions };
    for (const name of VALUE_NAMES) Object.defineProperty(agent, name, { get: () => read(thread[name]) });
    return Object.defineProperty(agent, "threadId", { get: () => thread.threadId }) as Agent<State>;
  }

  let agent = snapshot();
  const onServer = { ...unloaded, ...actions } as Agent<State>;
  return {
    getOnServer: () => onServer,
    subscribe(notify: () => void) {
      const stops = [...seen.keys()].map((value) => value.subscribe(notify));
      watch = (value) => stops.push(value.subscribe(notify));
      return () => {
        watch = undefined;
        for (const stop of stops) stop();
      };
    },
    get() {
      for (const [value, last] of seen) {
        if (Object.is(value.get(), last)) continue;
        seen.set(value, value.get());
        agent = snapshot();
      }
      return agent;
    },
  };
}

/**
 * A thread and what can be done with it. The component renders again only for the values that it has read.
 *
 * @example const { status, send } = useAgent();
 */
export function useAgent<State = unknown>(ids?: ThreadIds): Agent<State> {
  const { thread, unloaded } = useThread(ids);
  const { subscribe, get, getOnServer } = useMemo(() => trackReads<State>(thread, unloaded), [thread, unloaded]);
  return useSyncExternalStore(subscribe, get, getOnServer);
}

/** Whether two selections are the same: identical, or plain data with identical items. */
function sameSelection(a: unknown, b: unknown): boolean {
  const isPlain = (value: unknown) =>
    Array.isArray(value) || (value != null && Object.getPrototypeOf(value) === Object.prototype);
  if (!isPlain(a) || !isPlain(b) || a === b) return Object.is(a, b);
  const [first, second] = [a, b].map((value) => Object.entries(value as object)) as [
    [string, unknown][],
    [string, unknown][],
  ];
  return (
    first.length === second.length &&
    first.every(([key, value], i) => key === second[i]?.[0] && Object.is(value, second[i]?.[1]))
  );
}

/**
 * Part of the shared state. The component renders again only when that part changes; an array or object that the
 * selector builds counts as changed only if one of its items is.
 *
 * @example const count = useAgentState((state: Todos) => state.todos.length);
 */
export function useAgentState<State = unknown, Selected = State>(
  selector?: (state: State) => Selected,
  ids?: ThreadIds,
): Selected {
  const { thread, unloaded } = useThread(ids);
  const last = useRef<{ from: State; selector: typeof selector; selected: Selected }>(undefined);
  const select = (from: State) => {
    const before = last.current;
    if (before && Object.is(before.from, from) && before.selector === selector) return before.selected;
    const selected = selector ? selector(from) : (from as unknown as Selected);
    last.current = {
      from,
      selector,
      selected: before && sameSelection(before.selected, selected) ? before.selected : selected,
    };
    return last.current.selected;
  };
  return useSyncExternalStore(
    thread.state.subscribe,
    () => select(thread.state.get() as State),
    () => select(unloaded.state as State),
  );
}
