import type { CallToolResult } from "@modelcontextprotocol/client";
import { textFor } from "../../mcp-apps/result-text.ts";
import { type AppActivity, activityIdOf, MCP_ACTIVITY } from "../../mcp-apps/wire.ts";
import { takeRepeated } from "../../protocol/branches.ts";
import { coded } from "../../protocol/errors.ts";
import type { JsonObject } from "../../protocol/json.ts";
import type { StreamLimits } from "../../protocol/limits.ts";
import { createMediaPart } from "../../protocol/media-types.ts";
import { randomId } from "../../protocol/random-id.ts";
import { checkArguments, createRepairWarning, repairArguments } from "../../protocol/schema.ts";
import { parseEvent } from "../../protocol/sse.ts";
import { failedResult } from "../../protocol/tool-results.ts";
import type { AgentEvent, ContentPart, ToolCall } from "../../protocol/types.ts";
import type { AgentContext } from "../agent.ts";
import { traceTool } from "../tracing.ts";
import type { Offer } from "./catalog.ts";

export interface McpCall {
  call: ToolCall;
  offer: Offer;
}

function getResultContent(result: CallToolResult): string | ContentPart[] {
  const { content = [], structuredContent } = result;
  const media = content.flatMap((block) =>
    block.type === "image" || block.type === "audio" ? createMediaPart(block.data, block.mimeType) : [],
  );
  if (!media.length) return textFor(result);
  const hasText = media.length < content.length || structuredContent !== undefined;
  return hasText ? [{ type: "text", text: textFor(result) }, ...media] : media;
}

function eventsOf({ call, offer: { app } }: McpCall, toolInput: JsonObject, result: CallToolResult): AgentEvent[] {
  const outcome = result.isError ? failedResult(textFor(result)) : { content: getResultContent(result) };
  const resultId = randomId();
  const answer: AgentEvent = { type: "TOOL_CALL_RESULT", messageId: resultId, toolCallId: call.id, ...outcome };
  if (!app) return [answer];
  const content = { ...app, toolInput, result } satisfies AppActivity;
  const messageId = activityIdOf(call.id, resultId);
  return [answer, { type: "ACTIVITY_SNAPSHOT", messageId, activityType: MCP_ACTIVITY, content }];
}

async function runCall(pending: McpCall, context: AgentContext, limits: StreamLimits): Promise<AgentEvent[]> {
  const { server, tool } = pending.offer;
  // The server checks them against its own schema.
  const {
    args: parsed = {},
    repairs = [],
    error,
  } = await checkArguments(undefined, pending.call.function.arguments, limits.jsonDepth);
  const { args, repairs: schemaRepairs } = repairArguments(tool.inputSchema, parsed);
  if (repairs.length || schemaRepairs.length)
    context.warn?.(createRepairWarning(tool.name, [...repairs, ...schemaRepairs]));
  try {
    if (error) throw error;
    const past = !server.isEditable(tool) && takeRepeated(context.pastCalls ?? [], pending.call.function);
    if (past)
      return eventsOf(pending, args, {
        isError: Boolean(past.error),
        content: [{ type: "text", text: past.error ?? past.result }],
      });
    const result = await traceTool(context, tool.name, pending.call.id, () =>
      server.request(context.signal, (client, options) =>
        client.callTool({ name: tool.name, arguments: args }, options),
      ),
    );
    const events = eventsOf(pending, args, result);
    // A result that is over a limit should fail its call here, and not the whole run later.
    for (const event of events) parseEvent(JSON.stringify(event), limits);
    return events;
  } catch (cause) {
    const failure = coded(cause, "mcp_error", "The tool failed.");
    if (failure.code !== "invalid_arguments" && !context.signal.aborted) context.report(failure);
    return eventsOf(pending, args, { isError: true, content: [{ type: "text", text: failure.message }] });
  }
}

/** Runs calls in parallel, and yields the events of each as soon as it ends. */
export async function* runCalls(
  calls: readonly McpCall[],
  context: AgentContext,
  limits: StreamLimits,
): AsyncGenerator<AgentEvent> {
  const running = new Map(
    calls.map((call) => [call, runCall(call, context, limits).then((events) => ({ call, events }))]),
  );
  while (running.size) {
    const { call, events } = await Promise.race(running.values());
    if (context.signal.aborted) return;
    running.delete(call);
    yield* events;
  }
}
