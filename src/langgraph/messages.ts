import {
  AIMessage,
  type BaseMessage,
  type ContentBlock,
  HumanMessage,
  SystemMessage,
  ToolMessage,
} from "@langchain/core/messages";
import { readArguments } from "../protocol/arguments.ts";
import { isObject } from "../protocol/json.ts";
import { failedResult, OUTCOME_UNKNOWN, textOf } from "../protocol/tool-results.ts";
import type { ContentPart, Message, ToolCall } from "../protocol/types.ts";

/** Only a file that is in the message is passed on, since a provider's client may fetch a URL from the server. */
function blockOf(part: ContentPart): ContentBlock {
  if (part.type === "text") return { type: "text", text: part.text };
  const { type, source, metadata } = part;
  if (source.type !== "data")
    return { type: "text", text: "[An attachment was left out here, because it is only a link.]" };
  return { type: type === "document" ? "file" : type, data: source.value, mimeType: source.mimeType, metadata };
}

function callOf({ id, function: { name, arguments: text } }: ToolCall) {
  const args = readArguments(text);
  return { id, name, args: isObject(args) ? args : {} };
}

/** A thread as LangChain's messages. A reply that the graph already has is kept, with what its provider put in it. */
export function toLangChain(messages: readonly Message[], known: readonly BaseMessage[]): BaseMessage[] {
  const replies = new Map(known.map((message) => [message.id, message]));
  const answered = new Set(messages.map((message) => message.role === "tool" && message.toolCallId));
  return messages.flatMap((message): BaseMessage | BaseMessage[] => {
    const { id } = message;
    switch (message.role) {
      case "system":
      case "developer":
        return new SystemMessage({ id, content: message.content });
      case "user": {
        const { content } = message;
        return new HumanMessage(
          typeof content === "string"
            ? { id, content }
            : { id, contentBlocks: content.map(blockOf) as ContentBlock.Standard[] },
        );
      }
      case "tool":
        return new ToolMessage({
          id,
          tool_call_id: message.toolCallId,
          content: textOf(message.content),
          status: message.error ? "error" : "success",
        });
      case "assistant": {
        const calls = (message.toolCalls ?? []).map(callOf);
        // Providers refuse a call with no result, as that of an interrupt that was cancelled has.
        const unanswered = calls.filter((call) => !answered.has(call.id));
        const { content } = failedResult(OUTCOME_UNKNOWN);
        const reply = replies.get(id) as AIMessage | undefined;
        // A call that LangChain could not parse is missing from its reply, and providers reject a result with no call.
        const hasEveryCall = calls.every((call) => reply?.tool_calls?.some((known) => known.id === call.id));
        return [
          reply && hasEveryCall ? reply : new AIMessage({ id, content: message.content ?? "", tool_calls: calls }),
          ...unanswered.map((call) => new ToolMessage({ tool_call_id: call.id, content, status: "error" })),
        ];
      }
      default:
        return [];
    }
  });
}
