import { LINGER_MS } from "../../protocol/consume.ts";
import { hasCode } from "../../protocol/errors.ts";
import type { AgentEvent } from "../../protocol/types.ts";

/**
 * An agent's events, up to a lasting silence after a terminal one. The runtime waits so for a stream that stays open,
 * but cannot while the terminal event is held back from it. `onLeft` gets the end of a stream that was left open.
 */
export async function* untilSettled(
  events: AsyncIterable<AgentEvent>,
  onLeft: (end: Promise<unknown>) => void,
): AsyncGenerator<AgentEvent> {
  const iterator = events[Symbol.asyncIterator]();
  let ended = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const silence = () =>
    new Promise<undefined>((resolve) => {
      timer = setTimeout(() => resolve(undefined), LINGER_MS);
    });
  try {
    for (;;) {
      const next: IteratorResult<AgentEvent> | undefined = await (ended
        ? Promise.race([iterator.next(), silence()]).finally(() => clearTimeout(timer))
        : iterator.next());
      if (!next || next.done) return;
      ended = next.value.type === "RUN_FINISHED" || next.value.type === "RUN_ERROR";
      yield next.value;
    }
  } catch (error) {
    if (!(ended && hasCode(error, "connection_failed"))) throw error;
  } finally {
    onLeft(Promise.allSettled([iterator.return?.()]));
  }
}
