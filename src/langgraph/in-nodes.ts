import { AIMessage, type BaseMessage, type InvalidToolCall, type ToolCall } from "@langchain/core/messages";
import { getConfig } from "@langchain/langgraph";
import { contextPrompt } from "../protocol/context-prompt.ts";
import type { Report } from "../protocol/errors.ts";
import { checkArguments, createRepairWarning, repairArguments, type Schema } from "../protocol/schema.ts";
import type { RunInput } from "../protocol/types.ts";
import { getWrittenCalls } from "./tool-calls.ts";

/** The key of what the app sent, in `configurable`, and of early state, in the custom stream. */
export const APP = "vitrine";

const app = (): Pick<RunInput, "tools" | "context"> & {
  warn?: Report;
  unreadableCallIds?: ReadonlySet<string | undefined>;
} => getConfig()?.configurable?.[APP] ?? {};

/**
 * Within a node: the app's frontend tools, in the form that `bindTools` takes.
 *
 * @example model.bindTools([...ownTools, ...appTools()])
 */
export function appTools(): {
  type: "function";
  function: { name: string; description: string; parameters: object };
}[] {
  return (app().tools ?? []).map(({ name, description, parameters = { type: "object", properties: {} } }) => ({
    type: "function",
    function: { name, description, parameters: parameters as object },
  }));
}

/** Within a node: the app's context, to put at the end of the system prompt. */
export function appContext(): string {
  return contextPrompt(app().context ?? []);
}

/**
 * Within a node: `reply` with the arguments of its calls of `tools` repaired where they have one reading. A call with
 * truncated or ambiguous JSON moves to `invalid_tool_calls`, so that it does not run.
 *
 * @example return { messages: [await repairToolCalls(await model.invoke(messages), ownTools)] };
 */
export async function repairToolCalls(
  reply: AIMessage,
  tools: readonly { name: string; schema?: unknown }[],
): Promise<AIMessage> {
  const calls: ToolCall[] = [];
  const invalidCalls: InvalidToolCall[] = [];
  for (const { id, name = "", args: text = "" } of getWrittenCalls(reply)) {
    const { args: written, error } = await checkArguments(undefined, text);
    if (error) {
      invalidCalls.push({ type: "invalid_tool_call", id, name, args: text, error: error.message });
      continue;
    }
    const schema = tools.find((tool) => tool.name === name)?.schema as Schema | undefined;
    const { repairs } = schema ? await checkArguments(schema, text) : {};
    if (repairs) app().warn?.(createRepairWarning(name, repairs));
    // The tool applies its schema's transforms, so it gets the repaired input and not the validated output.
    calls.push({ type: "tool_call", id, name, args: repairs ? repairArguments(schema, written).args : written });
  }
  const { id, name, content, additional_kwargs, response_metadata, usage_metadata } = reply;
  const fields = { id, name, content, additional_kwargs, response_metadata, usage_metadata };
  return new AIMessage({ ...fields, tool_calls: calls, invalid_tool_calls: invalidCalls });
}

/** Within an edge: whether the last message calls only tools of the graph's. If it calls the app's, the graph should end. */
export function needsTools({ messages }: { messages: readonly BaseMessage[] }): boolean {
  // A run for suggestions must have no effect.
  if (getConfig()?.configurable?.isAside) return false;
  const calls = (messages.at(-1) as AIMessage | undefined)?.tool_calls ?? [];
  if (calls.some(({ id }) => app().unreadableCallIds?.has(id))) return false;
  return calls.length > 0 && !calls.some((call) => app().tools?.some(({ name }) => name === call.name));
}

/** Within a node: shows the app some shared keys now. What the node returns replaces them. */
export function emitState(state: Record<string, unknown>): void {
  getConfig()?.writer?.({ [APP]: state });
}
