import {
  APICallError,
  type FinishReason,
  InvalidArgumentError,
  InvalidResponseDataError,
  LoadAPIKeyError,
  NoOutputGeneratedError,
  RetryError,
  StreamProviderError,
  TypeValidationError,
} from "ai";
import { coded, VitrineError } from "../protocol/errors.ts";
import type { ProviderTraits } from "./provider-traits.ts";

const TRUNCATED = "The model's reply broke off before it was finished.";
const FAILED = "The model failed to answer.";

const UNEXPECTED_FORMAT = `The model's provider answered in an unexpected format. For a server that only imitates \
OpenAI's API, such as llama.cpp, name the model "openai-compatible/…".`;

const STATUS_HINTS: Record<number, string> = {
  401: "Check the API key.",
  403: "Check what the API key may use.",
  404: "Check the model's name and the baseURL.",
  429: "A rate limit or quota was reached.",
  529: "The provider is overloaded.",
};

const FINISH_ERRORS: Partial<Record<FinishReason, string>> = {
  length: "The model's reply was cut off by the length limit (maxOutputTokens).",
  "content-filter": "The model's reply was stopped by the provider's content filter.",
  error: FAILED,
  interrupted: TRUNCATED,
};

/** Failures that vLLM, OpenRouter, DeepSeek and proxies of Gemini report as a finish reason. */
const FAILED_RAW_REASON = /^(abort|error|insufficient_system_resource|malformed_\w+)$/i;

/** Statuses that blame the request's content. */
const REJECTION_STATUSES = new Set([400, 413, 415, 422]);

/** The `cause` of an error for a reply that ended abnormally. */
class FinishError extends Error {
  readonly finishReason: FinishReason;

  constructor(finishReason: FinishReason, rawReason: string = finishReason) {
    super(`The provider's finish reason was "${rawReason}".`);
    this.finishReason = finishReason;
  }
}

function getStatusCode(error: unknown): number | undefined {
  return APICallError.isInstance(error) || StreamProviderError.isInstance(error) ? error.statusCode : undefined;
}

function describeError(error: unknown): string {
  if (TypeValidationError.isInstance(error)) return UNEXPECTED_FORMAT;
  if (NoOutputGeneratedError.isInstance(error) || InvalidResponseDataError.isInstance(error)) return TRUNCATED;
  const status = getStatusCode(error);
  if (status === undefined)
    return APICallError.isInstance(error) ? "The model's provider could not be reached." : FAILED;
  return status < 300
    ? TRUNCATED
    : `The model's provider answered HTTP ${status}. ${STATUS_HINTS[status] ?? ""}`.trim();
}

/** Returns an error with a public message. A provider's own message may quote a key or a prompt, so it stays in `cause`. */
export function toModelError(thrown: unknown): VitrineError {
  const error = RetryError.isInstance(thrown) ? thrown.lastError : thrown;
  // The SDK writes these two itself, and names the variable or the setting.
  if (LoadAPIKeyError.isInstance(error) || InvalidArgumentError.isInstance(error))
    return coded(error, "invalid_config");
  return coded(error, "model_error", describeError(error));
}

/** Throws unless the reply is complete. `rawReason` is the provider's own: without one, its stream simply ended. */
export function checkFinishReason(reason: FinishReason, rawReason: string | undefined, traits: ProviderTraits): void {
  const isTruncated = reason === "other" && (!rawReason || traits.isGemini || FAILED_RAW_REASON.test(rawReason));
  const message = isTruncated ? TRUNCATED : FINISH_ERRORS[reason];
  if (message) throw new VitrineError("model_error", message, { cause: new FinishError(reason, rawReason) });
}

/** "media" is HTTP 404 or 500, which is how OpenRouter and llama.cpp answer an image for a text-only model. */
export type Rejection = "request" | "contentFilter" | "media";

/** Returns the kind of a failure that the request's content may have caused. */
export function classifyRejection({ cause }: VitrineError): Rejection | undefined {
  if (cause instanceof FinishError) return cause.finishReason === "content-filter" ? "contentFilter" : undefined;
  const status = getStatusCode(cause) ?? 0;
  return REJECTION_STATUSES.has(status) ? "request" : status === 404 || status === 500 ? "media" : undefined;
}
