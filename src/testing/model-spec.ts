import type { LanguageModel } from "ai";

/** Version 3 of the provider specification. `ai` exports its types only by way of this union. */
export type Model = Extract<LanguageModel, { specificationVersion: "v3" }>;
export type CallOptions = Parameters<Model["doStream"]>[0];
export type StreamPart = Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer P> ? P : never;
