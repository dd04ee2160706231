import { consume } from "../protocol/consume.ts";
import { EventCheck } from "../protocol/event-check.ts";
import { STREAM_LIMITS } from "../protocol/limits.ts";
import { NO_LIMITS, readSse } from "../protocol/sse.ts";
import type { AgentEvent } from "../protocol/types.ts";
import type { Connection } from "./connection.ts";

/** It sends a heartbeat each second, so a stream that is this quiet has been cut. */
const SILENCE_MS = 15_000;

/** Reads any server's response as checked events, until it ends or `signal` aborts. */
export async function readEvents(
  response: Response,
  onEvent: (event: AgentEvent) => void,
  signal: AbortSignal,
  { options, warn }: Connection,
  repair?: (batches: AsyncIterable<unknown[]>, warn: (message: string) => void) => AsyncIterable<unknown[]>,
): Promise<void> {
  async function* batches(): AsyncGenerator<unknown[]> {
    const onWarning = options.strict ? undefined : warn;
    for await (const { values } of readSse(response, { ...STREAM_LIMITS, ...options.limits }, { onWarning }))
      yield values;
  }
  const check = new EventCheck(onEvent, { strict: options.strict, onWarning: warn });
  await consume(repair?.(batches(), (message) => check.warn(message)) ?? batches(), check, signal);
}

/** Reads the frames of a stream from our runtime. */
export async function readFrames<Frame>(response: Response, onFrame: (frame: Frame) => void): Promise<void> {
  for await (const { values } of readSse(response, NO_LIMITS, { silenceMs: SILENCE_MS }))
    for (const value of values) onFrame(value as Frame);
}

/** Reads a stored run by whole appends, so that a cut leaves nothing half applied. What was never stored has no cursor. */
export async function readAppends(
  response: Response,
  onAppend: (events: AgentEvent[], cursor?: number) => void,
): Promise<void> {
  let open: unknown[] = [];
  for await (const { values, id, covered } of readSse(response, NO_LIMITS, { silenceMs: SILENCE_MS })) {
    if (id !== undefined) onAppend(open.splice(0).concat(values.splice(0, covered)) as AgentEvent[], Number(id));
    open = open.concat(values);
  }
  const [only, ...more] = open as AgentEvent[];
  if (only?.type === "RUN_ERROR" && !more.length) onAppend([only]);
}
