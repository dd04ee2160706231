import type { LanguageModelUsage } from "ai";
import type { Usage } from "../protocol/types.ts";
import type { ModelObject } from "./providers.ts";

/** Converts one call's token counts. A count that the provider does not give stays absent, and is not zero. */
export function toUsage({ provider, modelId }: ModelObject, usage: LanguageModelUsage): Usage {
  const counts = Object.entries({
    inputTokens: usage.inputTokens,
    outputTokens: usage.outputTokens,
    totalTokens: usage.totalTokens,
    reasoningTokens: usage.outputTokenDetails.reasoningTokens,
    cachedInputTokens: usage.inputTokenDetails.cacheReadTokens,
    cacheWriteInputTokens: usage.inputTokenDetails.cacheWriteTokens,
  });
  return { provider, model: modelId, ...Object.fromEntries(counts.filter(([, count]) => count !== undefined)) };
}
