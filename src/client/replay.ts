// A runtime that is not ours replays a thread as AG-UI, and then follows its live run.
import { hasCode } from "../protocol/errors.ts";
import { isObject } from "../protocol/json.ts";
import type { AgentEvent } from "../protocol/types.ts";
import type { Link } from "./link.ts";
import { readEvents } from "./read-events.ts";

/** Nothing marks the end of a replay, and a live run must not keep the history off the screen for longer than this. */
const REPLAY_MS = 200;

/**
 * CopilotKit's runtime replays whatever a stopped or failed run left open at the very end of the thread, outside any
 * run. If the last run is the only such run, this puts that back into it. Otherwise its place is unknown, and it is dropped.
 */
async function* inReplayOrder(
  batches: AsyncIterable<unknown[]>,
  warn: (message: string) => void,
): AsyncGenerator<unknown[]> {
  let isRunning = false;
  let failures = 0;
  const held: unknown[] = [];
  const place = (value: unknown): unknown[] => {
    const type = isObject(value) ? String(value.type) : "";
    if (type === "RUN_ERROR" && isRunning) {
      [isRunning, failures] = [false, failures + 1];
      held.push(value);
      return [];
    }
    if (type.startsWith("RUN_")) {
      isRunning = type === "RUN_STARTED";
      return [...held.splice(0), value];
    }
    if (isRunning || !failures || (held.length && failures === 1)) return [value];
    warn("Dropped part of a stopped reply, which the runtime replayed outside its run.");
    return [];
  };
  for await (const values of batches) yield values.flatMap(place);
  yield held;
}

export async function readReplay(link: Link, response: Response, signal: AbortSignal): Promise<void> {
  const { replica, connection } = link;
  const fold = replica.createFold();
  const show = () => {
    if (replica.fold !== fold) replica.adopt(fold, 0, []);
    link.onLoaded();
  };
  const timer = setTimeout(show, REPLAY_MS);
  const onEvent = (event: AgentEvent) => (replica.fold === fold ? replica.advance([event]) : fold.apply(event));
  try {
    await readEvents(response, onEvent, signal, connection, connection.options.strict ? undefined : inReplayOrder);
  } catch (error) {
    if (fold.standing.run || !hasCode(error, "stream_truncated")) throw error;
  } finally {
    clearTimeout(timer);
  }
  if (signal.aborted) return;
  show();
  link.standing = "in-step";
}
