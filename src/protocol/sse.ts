import { createParser } from "eventsource-parser";
import { coded, type Report, VitrineError } from "./errors.ts";
import { overLimit, parseJson, type StreamLimits } from "./limits.ts";

/** For what our runtime sends. It has applied the limits already, and a whole history comes from it as one frame. */
export const NO_LIMITS: StreamLimits = { eventSize: Infinity, jsonDepth: Infinity };

const STRING_OR_NON_FINITE = /("[^"\\]*(?:\\.[^"\\]*)*"?)|NaN|-?Infinity/gs;

/**
 * One event's JSON, under the limits. With `onRepair`, the `NaN` and `Infinity` that Python's `json` writes are read as
 * `null`, which is what `JSON.stringify` writes for them.
 */
export function parseEvent(data: string, limits: StreamLimits, onRepair?: () => void): unknown {
  if (data.length > limits.eventSize) throw overLimit("The size of an event", "eventSize", limits.eventSize);
  try {
    return parseJson(data, limits.jsonDepth);
  } catch (error) {
    if (!onRepair || !(error instanceof SyntaxError))
      throw coded(error, "invalid_event", "An event is not valid JSON.");
    const repaired = data.replace(STRING_OR_NON_FINITE, (_, string?: string) => string ?? "null");
    const value = parseEvent(repaired, limits);
    onRepair();
    return value;
  }
}

/** What one read of a stream brought: its JSON values, and the last SSE id among them. */
export interface Batch {
  values: unknown[];
  id?: string;
  /** How many of the values came up to that id. */
  covered?: number;
}

interface SseOptions {
  /** The stream ends if no byte comes for this long, or for as little as half of it. */
  silenceMs?: number;
  /** Called once if the stream contains `NaN` or `Infinity`. Without it, such an event is invalid. */
  onWarning?: Report | undefined;
}

/** Reads server-sent JSON a network read at a time, so that a burst costs one turn of the event loop. */
export async function* readSse(
  response: Response,
  limits: StreamLimits,
  { silenceMs, onWarning }: SseOptions = {},
): AsyncGenerator<Batch> {
  const reader = response.body?.getReader();
  if (!reader) return;
  const decoder = new TextDecoder();
  let batch: Batch = { values: [] };
  let hasWarned = false;
  const warnOnce = () => {
    if (!hasWarned) onWarning?.(new VitrineError("stream_repaired", "Repaired: NaN or Infinity was read as null."));
    hasWarned = true;
  };
  const parser = createParser({
    maxBufferSize: limits.eventSize + "data: ".length,
    onEvent({ data, id }) {
      if (data.trim() && data !== "[DONE]") batch.values.push(parseEvent(data, limits, onWarning && warnOnce));
      if (id) [batch.id, batch.covered] = [id, batch.values.length];
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw overLimit("The size of an event", "eventSize", limits.eventSize);
    },
  });
  // Some servers leave the blank line off their last event. If that event is whole it counts, and if not it was cut.
  const flush = () => {
    try {
      parser.feed("\n\n");
    } catch {}
  };

  let isSilent = false;
  const watch = () => {
    if (isSilent) reader.cancel().catch(() => {});
    isSilent = true;
  };
  const watchdog = silenceMs === undefined ? undefined : setInterval(watch, silenceMs / 2);

  try {
    for (let done = false; !done; batch = { values: [] }) {
      const read = await reader.read().catch((error: unknown) => {
        throw coded(error, "connection_failed", "The connection was lost before the reply was finished.");
      });
      done = read.done;
      isSilent = false;
      try {
        if (read.done) flush();
        else parser.feed(decoder.decode(read.value, { stream: true }));
      } finally {
        // What came before a bad event is kept.
        if (batch.values.length) yield batch;
      }
    }
  } finally {
    clearInterval(watchdog);
    reader.cancel().catch(() => {});
  }
}
