import type { VitrineError } from "../protocol/errors.ts";
import { snapshotEvents, type Update } from "../protocol/runtime-wire.ts";
import type { AgentEvent } from "../protocol/types.ts";
import type { StoredThread } from "../stores/thread-store.ts";
import type { Feed } from "./feed.ts";

/** Rewrites events for one connection, whose client needs another form than the log holds. */
export type Derive = (event: AgentEvent) => AgentEvent[];

/** Writes a thread to a feed in one form. `events` is JSON, one event to a line. */
export interface Sink {
  readonly feed: Feed;
  /** The thread whole, in place of whatever the reader has. */
  history(thread: StoredThread | undefined): void;
  append(events: string, cursor?: number): void;
  /** The thread cannot go on, and the store does not say so. */
  fail(error: VitrineError): void;
}

export const toLines = (events: readonly AgentEvent[]): string =>
  events.map((event) => JSON.stringify(event)).join("\n");

/** Plain AG-UI. The last frame of each append carries its cursor as the SSE id. */
export function eventSink(feed: Feed, derive?: Derive): Sink {
  function append(events: string, cursor?: number): void {
    const lines = derive ? toLines(events.split("\n").flatMap((line) => derive(JSON.parse(line)))) : events;
    const id = cursor === undefined ? "" : `\nid: ${cursor}`;
    if (lines) feed.write(`data: ${lines.replaceAll("\n", "\n\ndata: ")}${id}\n\n`);
  }
  return {
    feed,
    append,
    history(thread) {
      const past = thread?.snapshot ? [toLines(snapshotEvents(thread.threadId, thread.snapshot))] : [];
      const events = [...past, ...(thread?.tail ?? [])].join("\n");
      if (events) append(events, thread?.cursor);
    },
    fail: ({ code, message }) => append(toLines([{ type: "RUN_ERROR", code, message }])),
  };
}

/** Our own client's form: one `Update` to a frame. `index` says which of a stream's threads it is of. */
export function updateSink(feed: Feed, index = 0): Sink {
  const write = (fields: Omit<Update, "thread" | "events">, events = "") =>
    feed.write(
      `data: {"thread":${index},"events":[${events.replaceAll("\n", ",")}],${JSON.stringify(fields).slice(1)}\n\n`,
    );
  return {
    feed,
    append: (events, cursor) => write({ cursor }, events),
    history(thread) {
      const { snapshot = null, older = 0, cursor = 0, tail = [] } = thread ?? {};
      write({ cursor, history: { snapshot, older } }, tail.join("\n"));
    },
    fail: ({ code, message }) => write({ failure: { code, message } }),
  };
}
