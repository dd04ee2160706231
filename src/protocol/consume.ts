import { hasCode } from "./errors.ts";
import type { EventCheck } from "./event-check.ts";

/** How long an agent may keep its stream open after a terminal event, to start another run or report a late error. */
export const LINGER_MS = 1000;

/**
 * Feeds batches of values to a check until the stream ends or `signal` aborts, whether or not the source heeds it.
 * Rejects if the stream is bad or cut short. The caller releases the source afterwards, by aborting it, unless
 * this resolves to true: then it has ended by itself.
 */
export function consume(
  source: AsyncIterable<unknown[]>,
  check: EventCheck,
  signal: AbortSignal,
  /** Says after each batch what, if anything, the source must wait for. */
  pace?: () => Promise<void> | undefined,
): Promise<boolean> {
  let over = signal.aborted;
  let linger: ReturnType<typeof setTimeout> | undefined;

  async function read(leave: () => void): Promise<boolean> {
    try {
      for await (const values of source) {
        if (over || signal.aborted) return false;
        clearTimeout(linger);
        for (const value of values) check.push(value);
        if (check.ended) linger = setTimeout(leave, LINGER_MS);
        const pause = pace?.();
        if (pause) await pause;
        if (signal.aborted) return false;
      }
    } catch (error) {
      const harmless = check.ended && hasCode(error, "connection_failed");
      if (!harmless) throw error;
    }
    check.end();
    return true;
  }

  return new Promise<boolean>((resolve, reject) => {
    if (over) return resolve(false);
    const leave = () => resolve(false);
    signal.addEventListener("abort", leave);
    read(leave)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener("abort", leave));
  }).finally(() => {
    over = true;
    clearTimeout(linger);
  });
}
