import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import { cached } from "../protocol/cached.ts";
import { coded, type VitrineError } from "../protocol/errors.ts";
import type { ThreadSummary } from "../protocol/runtime-wire.ts";
import type { ClientModel } from "./client.ts";

interface Listing {
  /** The latest first. */
  threads: readonly ThreadSummary[];
  search: string;
  /** Whether these are the archived threads. */
  archived: boolean;
  isLoading: boolean;
  hasMore: boolean;
  error: VitrineError | undefined;
}

/** An agent's stored threads, and what can be done with them. The promises never reject: a failure lands in `error`. */
export interface Threads extends Listing {
  currentId: string;
  create(): void;
  select(threadId: string): void;
  filter(filter: { search?: string; archived?: boolean }): Promise<void>;
  loadMore(): Promise<void>;
  refresh(): Promise<void>;
  rename(threadId: string, name: string): Promise<void>;
  archive(threadId: string, archived?: boolean): Promise<void>;
  remove(threadId: string): Promise<void>;
}

const PAGE = 50;

const INITIAL_LISTING: Listing = {
  threads: [],
  search: "",
  archived: false,
  isLoading: true,
  hasMore: false,
  error: undefined,
};

interface ThreadsModel {
  current: ReadonlySignal<Threads>;
  serverSnapshot: Threads;
}

function createThreadsModel(client: ClientModel, agentId: string): ThreadsModel {
  let [requests, limit, stop] = [0, PAGE, () => {}];
  let cursor: string | null = null;
  // It is read when something first shows it, and again whenever a turn of the current thread starts or ends.
  const isRunning = computed(() => client.model({ agentId }).status.get() === "running");
  const listing = signal<Listing>(INITIAL_LISTING, {
    watched() {
      stop = isRunning.subscribe(() => queueMicrotask(load));
    },
    unwatched: () => stop(),
  });
  const set = (change: Partial<Listing>) => {
    listing.value = { ...listing.peek(), ...change };
  };

  async function load(more = false): Promise<void> {
    const request = ++requests;
    const { search, archived, threads } = listing.peek();
    try {
      const page = await client.threads.list({
        agentId,
        search,
        archived,
        ...(more ? { cursor, limit: PAGE } : { limit }),
      });
      if (request !== requests) return;
      const all = more ? [...threads, ...page.threads] : page.threads;
      [cursor, limit] = [page.nextCursor, Math.max(PAGE, all.length)];
      set({ threads: all, hasMore: cursor !== null, isLoading: false, error: undefined });
    } catch (error) {
      if (request === requests) fail(error);
    }
  }

  function fail(cause: unknown): void {
    const error = coded(cause, "internal_error");
    set({ error, isLoading: false });
    client.connection.report(error);
  }

  const change = (work: Promise<unknown>) => work.then(() => load(), fail);
  const actions: Omit<Threads, keyof Listing | "currentId"> = {
    create: () => void client.switchThread({ agentId }),
    select: (threadId) => void client.switchThread({ agentId, threadId }),
    filter(filter) {
      set({ ...filter, isLoading: true });
      return load();
    },
    loadMore: async () => (cursor === null ? undefined : load(true)),
    refresh: () => load(),
    rename: (threadId, name) => change(client.threads.update({ agentId, threadId }, { name })),
    archive: (threadId, archived = true) => change(client.threads.update({ agentId, threadId }, { archived })),
    remove: (threadId) => change(client.threads.delete({ agentId, threadId })),
  };
  return {
    current: computed(() => ({ ...listing.value, ...actions, currentId: client.model({ agentId }).threadId })),
    serverSnapshot: { ...INITIAL_LISTING, ...actions, currentId: "" },
  };
}

const all = new WeakMap<ClientModel, Map<string, ThreadsModel>>();

function getThreadsModel(client: ClientModel, agentId: string): ThreadsModel {
  return cached(
    cached(all, client, () => new Map()),
    agentId,
    () => createThreadsModel(client, agentId),
  );
}

/** The reader is subscribed. */
export function threadsOf(client: ClientModel, agentId = "default"): Threads {
  return getThreadsModel(client, agentId).current.value;
}

/** The value for a server render and for hydration: nothing is loaded, and `currentId` is empty. */
export function getServerThreads(client: ClientModel, agentId = "default"): Threads {
  return getThreadsModel(client, agentId).serverSnapshot;
}
