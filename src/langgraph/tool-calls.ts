import { BaseCallbackHandler } from "@langchain/core/callbacks/base";
import { type AIMessage, AIMessageChunk } from "@langchain/core/messages";
import type { ChatGeneration, LLMResult } from "@langchain/core/outputs";
import { readArguments } from "../protocol/arguments.ts";

/** A tool call with its arguments as the model wrote them. */
export interface WrittenCall {
  id?: string | undefined;
  index?: number | undefined;
  name?: string | undefined;
  args?: string | undefined;
}

/** The calls in `message`, or the parts of them in a chunk, including those that LangChain could not parse. */
export function getWrittenCalls(message: AIMessage): WrittenCall[] {
  // A chunk's `tool_calls` come from a parser that completes truncated JSON.
  if (AIMessageChunk.isInstance(message) && message.tool_call_chunks?.length) return message.tool_call_chunks;
  const parsed = (message.tool_calls ?? []).map((call) => ({ ...call, args: JSON.stringify(call.args) }));
  return [...parsed, ...(message.invalid_tool_calls ?? [])].map((call, index) => ({ ...call, index }));
}

/**
 * Collects the ids of streamed calls whose arguments cannot be parsed. LangChain completes truncated arguments, and the
 * graph's state keeps only the completed form, so they are checked when the model call ends.
 */
export class UnreadableCallCollector extends BaseCallbackHandler {
  readonly name = "vitrine_unreadable_calls";
  /** The ids must be complete before the graph evaluates its next edge. */
  override awaitHandlers = true;
  readonly callIds = new Set<string | undefined>();

  override handleLLMEnd({ generations }: LLMResult): void {
    for (const { message } of generations.flat() as Partial<ChatGeneration>[]) {
      if (!AIMessageChunk.isInstance(message)) continue;
      for (const { id, args = "" } of getWrittenCalls(message)) {
        if (readArguments(args) === undefined) this.callIds.add(id);
        else this.callIds.delete(id);
      }
    }
  }
}
