import { VitrineError } from "../protocol/errors.ts";
import { randomId } from "../protocol/random-id.ts";
import type { Model, StreamPart } from "./model-spec.ts";
import { answerOf, argumentsText, chunksOf, type Reply, type ScriptOptions } from "./script.ts";
import { createTurn, type Turn } from "./turn.ts";

/** Replies to play in order, one for each model call, or a function that makes each. */
export type Script = readonly Reply[] | ((turn: Turn) => Reply | Promise<Reply>);

export interface ScriptedModel extends Model {
  /** Every call so far. */
  readonly turns: Turn[];
}

const NO_USAGE = {
  inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
  outputTokens: { total: undefined, text: undefined, reasoning: undefined },
};

function* partsOf(reply: Exclude<Reply, string>, chunkSize: number): Generator<StreamPart> {
  for (const kind of ["reasoning", "text"] as const) {
    if (!reply[kind]) continue;
    // Some providers label every part "0", and the code under test has to cope.
    yield { type: `${kind}-start`, id: "0" };
    for (const delta of chunksOf(reply[kind], chunkSize)) yield { type: `${kind}-delta`, id: "0", delta };
    yield { type: `${kind}-end`, id: "0" };
  }
  for (const { name: toolName, args } of reply.toolCalls ?? []) {
    const id = `call_${randomId().replaceAll("-", "")}`;
    const input = argumentsText(args);
    yield { type: "tool-input-start", id, toolName };
    for (const delta of chunksOf(input, chunkSize)) yield { type: "tool-input-delta", id, delta };
    yield { type: "tool-input-end", id };
    yield { type: "tool-call", toolCallId: id, toolName, input };
  }
  const unified = reply.toolCalls?.length ? "tool-calls" : "stop";
  if (reply.error !== undefined) yield { type: "error", error: reply.error };
  else yield { type: "finish", finishReason: { unified, raw: undefined }, usage: NO_USAGE };
}

function play(parts: Iterator<StreamPart>, delayMs: number, signal?: AbortSignal): ReadableStream<StreamPart> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listening = new AbortController();
  const release = () => {
    clearTimeout(timer);
    listening.abort();
  };
  return new ReadableStream({
    start(stream) {
      const abort = () => {
        release();
        stream.error(signal?.reason);
      };
      signal?.addEventListener("abort", abort, { signal: listening.signal });
    },
    async pull(stream) {
      const { done, value } = parts.next();
      if (done) {
        release();
        return stream.close();
      }
      stream.enqueue(value);
      if (delayMs && "delta" in value) await new Promise((resolve) => (timer = setTimeout(resolve, delayMs)));
    },
    cancel: release,
  });
}

/**
 * An AI SDK language model that plays a script, for tests and demos. It needs no key or network, and goes through the
 * same code as a real one. It only streams.
 *
 * @example
 * const model = scriptedModel([{ toolCalls: [{ name: "weather", args: { city: "Oslo" } }] }, "It is raining."]);
 * const agent = new BuiltInAgent({ model, tools: [weather] });
 * // After a run, model.turns[1].toolResults holds what the tool answered.
 */
export function scriptedModel(script: Script, { delayMs = 0, chunkSize = 8 }: ScriptOptions = {}): ScriptedModel {
  const turns: Turn[] = [];

  return {
    specificationVersion: "v3",
    provider: "scripted",
    modelId: "scripted",
    supportedUrls: {},
    turns,
    async doStream(call) {
      turns.push(createTurn(call));
      const reply = await answerOf(script, turns);
      call.abortSignal?.throwIfAborted();
      const parts = partsOf(typeof reply === "string" ? { text: reply } : reply, chunkSize);
      return { stream: play(parts, delayMs, call.abortSignal) };
    },
    async doGenerate() {
      throw new VitrineError("model_error", "A scripted model only streams. Call it with streamText.");
    },
  };
}
