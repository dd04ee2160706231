import { context, trace } from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, onTestFinished, test } from "vitest";
import { BuiltInAgent, defineTool } from "../agent/index.ts";
import * as e from "../protocol/fixtures/events.ts";
import { scriptedModel } from "../testing/index.ts";
import { stage } from "./fixtures/stage.ts";

test("a run is a span, with one inside it for each call of the model or a tool, and no content", async () => {
  const exporter = new InMemorySpanExporter();
  const tracer = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] }).getTracer("vitrine");
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  onTestFinished(() => context.disable());
  let active = "";
  function execute() {
    active = trace.getActiveSpan().name;
    throw new Error("Secret");
  }
  const model = scriptedModel(({ toolResults }) =>
    toolResults.length ? "Secret" : { toolCalls: [{ name: "look", args: {} }] },
  );
  const agent = new BuiltInAgent({ model, tools: [defineTool({ name: "look", description: "", execute })] });
  await (await stage({ tracer, agents: { default: agent } })).tab().thread.send("Secret");

  const spans = exporter.getFinishedSpans();
  const run = spans.at(-1);
  expect(spans.map(({ name, status }) => [name.split(" ")[0], status.code])).toEqual([
    ["chat", 0],
    ["execute_tool", 2],
    ["chat", 0],
    ["invoke_agent", 0],
  ]);
  expect(spans.slice(0, -1).map((span) => span.parentSpanContext.spanId)).toEqual(
    Array(3).fill(run.spanContext().spanId),
  );
  expect([active, run.attributes["gen_ai.conversation.id"]]).toEqual(["execute_tool look", "t"]);
  expect(JSON.stringify(spans.map(({ attributes, events }) => [attributes, events]))).not.toContain("Secret");
});

test("the logger gets each run with its usage, and each failure with its cause", async () => {
  const entries = [];
  const { tab, next } = await stage({
    logger: (entry) => entries.push(entry),
    onError: undefined,
    identifyUser: () => ({ id: "ann" }),
  });
  const { thread } = tab();
  const usage = [{ outputTokens: 7 }];
  await Promise.all([thread.send("Hi"), next().then((run) => run.end({ ...e.finished, usage }))]);
  await Promise.all([thread.send("Hi"), next().then((run) => run.fail(new Error("Cause")))]);
  expect(entries).toMatchObject([
    { level: "info", run: { userId: "ann", status: "success", usage } },
    { level: "error", error: { cause: { message: "Cause" } } },
    { level: "info", run: { status: "error" } },
  ]);
});
