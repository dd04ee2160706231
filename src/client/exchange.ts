import { coded } from "../protocol/errors.ts";
import type { RunInput } from "../protocol/types.ts";
import type { Connection } from "./connection.ts";

export type Readers = typeof import("./read-events.ts");

export interface Exchange {
  /** Below the runtime's base path. */
  route: string;
  input: RunInput;
  headers?: Record<string, string>;
  stop?: AbortSignal;
  /** Asks the server to stop, if there is a run to. */
  askToStop?(): Promise<unknown> | undefined;
  read(response: Response, readers: Readers, signal: AbortSignal): Promise<void>;
}

/** How long a runtime gets to confirm a stop. */
const STOP_WAIT_MS = 2000;

/**
 * Makes one request and reads its stream. Resolves to whether that reached its end. On a stop, an agent is hung up on;
 * a runtime would go on, so it is asked to stop and heard out.
 */
export async function exchange(
  connection: Connection,
  { route, input, headers, stop, askToStop, read }: Exchange,
): Promise<boolean> {
  const hangUp = new AbortController();
  const answer = connection.request(route, input, { headers, signal: hangUp.signal });
  // No page needs the readers to paint, so they load while the first request travels.
  const readers = import("./read-events.ts");

  let timer: ReturnType<typeof setTimeout> | undefined;
  const onStop = () => {
    if (!connection.hasRuntime) return hangUp.abort();
    timer = setTimeout(() => hangUp.abort(), STOP_WAIT_MS);
    const ask = () => askToStop?.() ?? hangUp.abort();
    answer.then(ask, ask).catch((error) => connection.report(coded(error, "connection_failed")));
  };
  stop?.addEventListener("abort", onStop);

  try {
    await read(...(await Promise.all([answer, readers])), hangUp.signal);
    return !hangUp.signal.aborted;
  } catch (error) {
    if (hangUp.signal.aborted) return false;
    throw error;
  } finally {
    stop?.removeEventListener("abort", onStop);
    clearTimeout(timer);
    hangUp.abort();
  }
}
