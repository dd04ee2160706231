import type { ModelPart } from "./model-call.ts";

const TAG_NAMES = ["think", "thinking", "thought"];

/** The id of the reasoning part that is extracted from a reply's text. */
export const INLINE_REASONING_ID = "vitrine:inline-reasoning";

/** Returns the length of the longest suffix of `text` that is the start of `tag`. */
function measurePartialTag(text: string, tag: string): number {
  const index = text.lastIndexOf("<");
  return index >= 0 && tag.startsWith(text.slice(index)) ? text.length - index : 0;
}

/**
 * Turns a `<think>` element at the start of a text part into reasoning. The SDK's `extractReasoningMiddleware` matches the
 * tag anywhere, and so would also hide the rest of an answer that mentions it.
 */
export async function* extractThinkTags(parts: AsyncIterable<ModelPart>): AsyncGenerator<ModelPart> {
  const id = INLINE_REASONING_ID;
  let phase = "start" as "start" | "reasoning" | "separator" | "text";
  let closingTag = "";
  let buffer = "";

  function* readDelta(part: Extract<ModelPart, { type: "text-delta" }>): Generator<ModelPart> {
    buffer += part.text;
    if (phase === "start") {
      const text = buffer.trimStart();
      const name = TAG_NAMES.find((name) => text.startsWith(`<${name}>`));
      if (name) {
        [phase, closingTag, buffer] = ["reasoning", `</${name}>`, text.slice(`<${name}>`.length)];
        yield { type: "reasoning-start", id };
      } else if (!TAG_NAMES.some((name) => `<${name}>`.startsWith(text))) phase = "text";
    }
    if (phase === "reasoning") {
      const tagIndex = buffer.indexOf(closingTag);
      const end = tagIndex < 0 ? buffer.length - measurePartialTag(buffer, closingTag) : tagIndex;
      yield { type: "reasoning-delta", id, text: buffer.slice(0, end) };
      buffer = buffer.slice(tagIndex < 0 ? end : end + closingTag.length);
      if (tagIndex >= 0) {
        phase = "separator";
        yield { type: "reasoning-end", id };
      }
    }
    if (phase === "separator") {
      buffer = buffer.trimStart();
      if (buffer) phase = "text";
    }
    yield { ...part, text: phase === "text" ? buffer : "" };
    if (phase === "text") buffer = "";
  }

  for await (const part of parts) {
    if (part.type === "text-start" && phase === "text") phase = "start";
    if (part.type === "text-delta" && phase !== "text") {
      yield* readDelta(part);
      continue;
    }
    if (part.type === "text-end" && buffer) {
      yield phase === "reasoning"
        ? { type: "reasoning-delta", id, text: buffer }
        : { type: "text-delta", id: part.id, text: buffer };
      buffer = "";
    }
    yield part;
  }
}
