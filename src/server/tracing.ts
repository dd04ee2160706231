import { VitrineError } from "../protocol/errors.ts";
import type { Usage } from "../protocol/types.ts";

type Attributes = Record<string, string | number | undefined>;

/** What Vitrine uses of OpenTelemetry's `Span`. */
export interface Span {
  setAttributes(attributes: Attributes): unknown;
  setStatus(status: { code: number }): unknown;
  end(): void;
}

/** What it uses of a `Tracer`, such as `trace.getTracer("vitrine")` gives. */
export interface Tracer {
  startSpan(name: string, options: { attributes: Attributes }): Span;
  startActiveSpan<T>(name: string, options: { attributes: Attributes }, work: (span: Span) => T): T;
}

const NO_SPAN: Span = { setAttributes() {}, setStatus() {}, end() {} };
export const NO_TRACER: Tracer = {
  startSpan: () => NO_SPAN,
  startActiveSpan: (_name, _options, work) => work(NO_SPAN),
};

const ERROR = 2;

/** A span's name and options, by OpenTelemetry's conventions for generative AI. No content goes in one. */
export function spanOf(
  operation: string,
  subject: string,
  attributes: Attributes,
): [string, { attributes: Attributes }] {
  return [`${operation} ${subject}`, { attributes: { "gen_ai.operation.name": operation, ...attributes } }];
}

export function markFailed(span: Span, error: unknown): void {
  span.setAttributes({ "error.type": error instanceof VitrineError ? error.code : "_OTHER" });
  span.setStatus({ code: ERROR });
}

export function markUsage(span: Span, usage: readonly Pick<Usage, "inputTokens" | "outputTokens">[]): void {
  const sum = (name: "inputTokens" | "outputTokens") => usage.reduce((total, entry) => total + (entry[name] ?? 0), 0);
  if (usage.length)
    span.setAttributes({
      "gen_ai.usage.input_tokens": sum("inputTokens"),
      "gen_ai.usage.output_tokens": sum("outputTokens"),
    });
}

export function traceTool<T>(
  { tracer = NO_TRACER }: { tracer?: Tracer | undefined },
  name: string,
  callId: string,
  execute: () => T,
): Promise<Awaited<T>> {
  const attributes = { "gen_ai.tool.name": name, "gen_ai.tool.call.id": callId };
  return tracer.startActiveSpan(...spanOf("execute_tool", name, attributes), async (span): Promise<Awaited<T>> => {
    try {
      return await execute();
    } catch (error) {
      markFailed(span, error);
      throw error;
    } finally {
      span.end();
    }
  });
}
