import type { ModelObject } from "./providers.ts";

/** The differences between providers' APIs that their AI SDK packages leave to the caller. */
export interface ProviderTraits {
  /** Identifies the model. Signatures and encrypted reasoning are valid only for the model that made them. */
  readonly modelKey: string;
  /**
   * Chat Completions. A tool message holds only text, and the chat templates of many open models take only string
   * content and raise an error unless user messages and text replies alternate.
   */
  readonly isChatCompletions: boolean;
  /** Gemini takes no file name, and every finish reason that its package does not map is a failure. */
  readonly isGemini: boolean;
  /** OpenAI's Responses API defaults to strict schemas, and to references to items that it stores for a limited time. */
  readonly isResponsesApi: boolean;
  /** Claude, from version 5, rejects a thinking block if anything before it has changed. */
  readonly bindsThinkingToPrefix: boolean;
}

export function getProviderTraits({ provider, modelId }: ModelObject): ProviderTraits {
  const isGemini = provider.startsWith("google.") && !/claude/i.test(modelId);
  return {
    modelKey: `${provider}/${modelId}`,
    isChatCompletions: provider.endsWith(".chat") && !isGemini,
    isGemini,
    isResponsesApi: provider.endsWith(".responses") || (provider === "gateway" && modelId.startsWith("openai/")),
    bindsThinkingToPrefix: /claude-(?!3|[a-z]+-4)/i.test(modelId),
  };
}
