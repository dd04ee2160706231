// Never run: CI type-checks this file, to show that the types of arguments flow from each kind of schema.
import { trace } from "@opentelemetry/api";
import * as v from "valibot";
import { expectTypeOf } from "vitest";
import { createClient } from "vitrine";
import { defineTool } from "vitrine/agent";
import {
  useAgent,
  useAgentState,
  useComponent,
  useCopilotAction,
  useFrontendTool,
  useHumanInTheLoop,
  useRenderToolCall,
} from "vitrine/react";
import type { RuntimeOptions } from "vitrine/server";
import { z } from "zod";

const zod = z.object({ city: z.string(), days: z.array(z.object({ n: z.number() })) });

useFrontendTool({
  name: "zod",
  parameters: zod,
  handler: (args) => expectTypeOf(args).toEqualTypeOf<{ city: string; days: { n: number }[] }>(),
  render({ status, args, result }) {
    if (status === "inProgress") expectTypeOf(args).toEqualTypeOf<{ city?: string; days?: { n?: number }[] }>();
    if (status === "complete") expectTypeOf([args.city, result]).toEqualTypeOf<string[]>();
    return null;
  },
});

useHumanInTheLoop({
  name: "valibot",
  parameters: v.object({ id: v.number() }),
  render: ({ status, args }) => status === "executing" && expectTypeOf(args.id).toBeNumber(),
});

useRenderToolCall({
  name: "json",
  parameters: {
    type: "object",
    properties: { size: { enum: ["s", "m"] }, tags: { type: "array", items: { type: "string" } } },
    required: ["size"],
  },
  render: ({ status, args }) =>
    status === "complete" && expectTypeOf(args).toEqualTypeOf<{ size: "s" | "m"; tags?: string[] }>(),
});

useCopilotAction({
  name: "list",
  parameters: [{ name: "id" }, { name: "counts", type: "number[]", required: false }],
  handler: (args) => expectTypeOf(args).toEqualTypeOf<{ id: string; counts?: number[] }>(),
});

// @ts-expect-error The component wants a prop of another type than the schema gives.
useComponent({ name: "card", parameters: zod, render: (_: { city: number }) => null });

createClient({ agentUrl: "/" }).addTool({
  name: "zod",
  parameters: zod,
  handler: ({ city }) => expectTypeOf(city).toBeString(),
});
defineTool({ name: "zod", description: "", parameters: zod, execute: ({ city }) => expectTypeOf(city).toBeString() });

expectTypeOf(useAgent<{ n: number }>().state).toEqualTypeOf<{ n: number }>();
expectTypeOf(useAgentState((state: { n: number }) => state.n)).toBeNumber();

// OpenTelemetry's own tracer is one that the runtime takes.
export const traced: Pick<RuntimeOptions, "tracer"> = { tracer: trace.getTracer("vitrine") };
