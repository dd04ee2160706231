import { isNote } from "../protocol/notes.ts";
import type { AgentEvent, Message } from "../protocol/types.ts";
import { chunksOf } from "./script.ts";

/** The events that stream one message of an agent's. */
export function eventsOf(message: Message, chunkSize: number): AgentEvent[] {
  const messageId = message.id;
  const deltas = (text = "") => chunksOf(text, chunkSize);
  switch (message.role) {
    case "reasoning":
      return deltas(message.content).map((delta) => ({ type: "REASONING_MESSAGE_CHUNK", messageId, delta }));
    case "assistant":
      return [
        ...deltas(message.content).map(
          (delta): AgentEvent => ({ type: "TEXT_MESSAGE_CHUNK", messageId, role: "assistant", delta }),
        ),
        ...(message.toolCalls ?? []).flatMap(({ id: toolCallId, function: call }): AgentEvent[] => [
          { type: "TOOL_CALL_START", toolCallId, toolCallName: call.name, parentMessageId: messageId },
          ...deltas(call.arguments).map((delta): AgentEvent => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
          { type: "TOOL_CALL_END", toolCallId },
        ]),
      ];
    case "tool":
      return [{ type: "TOOL_CALL_RESULT", messageId, toolCallId: message.toolCallId, content: message.content }];
    case "activity":
      return isNote(message)
        ? []
        : [{ type: "ACTIVITY_SNAPSHOT", messageId, activityType: message.activityType, content: message.content }];
    default:
      return [];
  }
}
