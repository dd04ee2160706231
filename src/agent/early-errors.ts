import type { LanguageModelMiddleware } from "ai";

type StreamResult = Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapStream"]>>>;
type StreamPart = StreamResult["stream"] extends ReadableStream<infer Part> ? Part : never;

function deferEmptyParts(): TransformStream<StreamPart, StreamPart> {
  const deferred: StreamPart[] = [];
  return new TransformStream({
    transform(part, controller) {
      if (part.type === "custom" && part.kind === "anthropic.message_start") return;
      if (part.type === "text-start" || part.type === "reasoning-start") return void deferred.push(part);
      if (part.type !== "error" && part.type !== "ping")
        for (const start of deferred.splice(0)) controller.enqueue(start);
      controller.enqueue(part);
    },
  });
}

/**
 * The SDK retries an error inside a stream, such as `overloaded_error`, only before any output. It counts as output the
 * start of a part, and the metadata that begins every Anthropic stream. This defers the first and drops the second.
 */
export const retryEarlyErrors: LanguageModelMiddleware = {
  async wrapStream({ doStream }) {
    const result = await doStream();
    return { ...result, stream: result.stream.pipeThrough(deferEmptyParts()) };
  },
};
