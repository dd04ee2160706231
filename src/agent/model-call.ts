import {
  type JSONSchema7,
  jsonSchema,
  type ProviderMetadata,
  streamText,
  type TextStreamPart,
  type ToolSet,
  wrapLanguageModel,
} from "ai";
import { VitrineError } from "../protocol/errors.ts";
import type { Usage } from "../protocol/types.ts";
import { markFailed, markUsage, spanOf, type Tracer } from "../server/tracing.ts";
import { retryEarlyErrors } from "./early-errors.ts";
import { checkFinishReason, toModelError } from "./model-errors.ts";
import type { Prompt } from "./prompt/prompt.ts";
import type { ProviderTraits } from "./provider-traits.ts";
import type { ModelObject } from "./providers.ts";
import { skipUnsupportedFiles } from "./unsupported-files.ts";
import { toUsage } from "./usage.ts";

/** The AI SDK's settings, under its own names. */
export type ModelSettings = Pick<
  Parameters<typeof streamText>[0],
  | "frequencyPenalty"
  | "headers"
  | "maxOutputTokens"
  | "maxRetries"
  | "presencePenalty"
  | "providerOptions"
  | "seed"
  | "stopSequences"
  | "temperature"
  | "timeout"
  | "topK"
  | "topP"
>;

export type ModelPart = TextStreamPart<ToolSet>;

export interface ModelRequest {
  model: ModelObject;
  traits: ProviderTraits;
  settings: ModelSettings;
  prompt: Prompt;
  cacheMarkers: boolean;
  signal: AbortSignal;
  tracer: Tracer;
  /** Called for each setting that the model does not support. */
  onUnsupportedSetting(setting: string): void;
  /** Called once the provider has counted the call's tokens, also if the reply then counts as failed. */
  onUsage(usage: Usage): void;
}

/** Providers other than Anthropic cache without markers, and ignore this. */
const CACHE_MARKER: ProviderMetadata = { anthropic: { cacheControl: { type: "ephemeral" } } };

/**
 * Marks the end of the system prompt and tools, which other threads share, the end of this request, and the end of the
 * previous one, since Anthropic looks back only 20 blocks from a marker.
 */
function getPromptOptions({ prompt: { system, tools, messages }, cacheMarkers, traits, settings }: ModelRequest) {
  // The developer's own setting may have a longer TTL, which must not follow a shorter one.
  const marker = cacheMarkers &&
    !settings.providerOptions?.anthropic?.cacheControl && { providerOptions: CACHE_MARKER };
  const markedIndexes = [messages.length - 1, messages.findLastIndex(({ role }) => role === "assistant") - 1];
  // Without `execute`, the SDK only reports a tool's calls.
  const toolEntries = tools.map(({ name, description, schema }, index) => [
    name,
    {
      description,
      inputSchema: jsonSchema(schema as JSONSchema7),
      ...(traits.isResponsesApi && { strict: false }),
      ...(!system && index === tools.length - 1 && marker),
    },
  ]);
  return {
    ...(system && { instructions: { role: "system" as const, content: system, ...marker } }),
    tools: Object.fromEntries(toolEntries) as ToolSet,
    messages: messages.map((message, index) => (markedIndexes.includes(index) ? { ...message, ...marker } : message)),
  };
}

/** Items that OpenAI stores expire, and a thread must outlive them. */
function getProviderOptions({ settings: { providerOptions }, traits }: ModelRequest): ModelSettings["providerOptions"] {
  return traits.isResponsesApi
    ? { ...providerOptions, openai: { store: false, ...providerOptions?.openai } }
    : providerOptions;
}

/** Streams one model call. It ends early when `signal` aborts, and otherwise throws unless the reply is complete. */
export async function* callModel(request: ModelRequest): AsyncGenerator<ModelPart> {
  const { model, traits, settings, signal, tracer } = request;
  const attributes = { "gen_ai.provider.name": model.provider, "gen_ai.request.model": model.modelId };
  const span = tracer.startSpan(...spanOf("chat", model.modelId, attributes));
  // The SDK keeps reading from the provider after its own reader has returned.
  const abortController = new AbortController();
  try {
    const { stream } = streamText({
      ...settings,
      ...getPromptOptions(request),
      providerOptions: getProviderOptions(request),
      model: wrapLanguageModel({ model, middleware: [retryEarlyErrors, skipUnsupportedFiles] }),
      abortSignal: AbortSignal.any([signal, abortController.signal]),
      telemetry: { isEnabled: false },
      // A URL in a message goes to the provider as it is. Fetching it here would let a user probe our network.
      experimental_download: async (urls) => urls.map(() => null),
      // The default prints the error, which also arrives as a part.
      onError() {},
      onWarning({ warnings }) {
        for (const warning of warnings)
          if (warning.type === "unsupported") request.onUnsupportedSetting(warning.feature);
      },
    });
    for await (const part of stream) {
      if (signal.aborted) return;
      if (part.type === "error") throw part.error;
      if (part.type === "abort") throw new VitrineError("model_error", "The model took too long to answer (timeout).");
      if (part.type === "finish-step") {
        markUsage(span, [part.usage]);
        request.onUsage(toUsage(model, part.usage));
        checkFinishReason(part.finishReason, part.rawFinishReason, traits);
      }
      yield part;
    }
  } catch (error) {
    if (signal.aborted) return;
    const failure = toModelError(error);
    markFailed(span, failure);
    throw failure;
  } finally {
    span.end();
    abortController.abort();
  }
}
