import type { Readable } from "./readable.ts";
import type { Thread } from "./thread.ts";
import type { ThreadModel } from "./thread-model.ts";

/** The members of a thread that change, and those that act. Each adapter presents both in its own way. */
export const VALUE_NAMES = [
  "messages",
  "hasOlder",
  "forks",
  "state",
  "status",
  "error",
  "interrupts",
  "usage",
] as const;
const ACTION_NAMES = [
  "send",
  "setState",
  "respond",
  "resolve",
  "cancel",
  "retry",
  "stop",
  "loadOlder",
  "edit",
  "regenerate",
  "selectBranch",
  "rate",
] as const;

export type ValueName = (typeof VALUE_NAMES)[number];
export type ThreadActions<State> = Pick<Thread<State>, (typeof ACTION_NAMES)[number]>;
export type ThreadValues<State> = Pick<Thread, "agentId" | "threadId"> & {
  readonly [Name in ValueName]: Thread<State>[Name] extends Readable<infer Value> ? Value : never;
};

/** Actions that go to whichever thread is meant when they are called, through `around` if it is given. */
export function actionsOf<State>(thread: () => Thread, around = (act: () => unknown) => act()): ThreadActions<State> {
  const forward =
    (name: (typeof ACTION_NAMES)[number]) =>
    (...args: unknown[]) =>
      around(() => Reflect.apply(thread()[name], undefined, args));
  return Object.fromEntries(ACTION_NAMES.map((name) => [name, forward(name)])) as ThreadActions<State>;
}

/**
 * What a server renders, since it loads nothing. Hydration must start from the same, however late it comes.
 * `threadId` is the id that the caller gave, if any: only the browser knows the current thread's.
 */
export function unloadedValues({ agentId, replica }: ThreadModel, threadId = ""): ThreadValues<unknown> {
  return {
    agentId,
    threadId,
    messages: [],
    hasOlder: false,
    forks: [],
    state: replica.initialState ?? {},
    status: "idle",
    error: undefined,
    interrupts: [],
    usage: undefined,
  };
}

/** One member of a thread. The reader is subscribed to it. */
export function readValue(thread: Thread, name: keyof ThreadValues<unknown>): unknown {
  return name === "agentId" || name === "threadId" ? thread[name] : thread[name].get();
}
