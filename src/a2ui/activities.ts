import { readArguments } from "../protocol/arguments.ts";
import { withActivities } from "../protocol/derived-activities.ts";
import { PartialJson } from "../protocol/partial-json.ts";
import { textOf } from "../protocol/tool-results.ts";
import type { AgentEvent, MessageOf, ToolCall } from "../protocol/types.ts";
import { ACTIVITY_TYPE, activityIdOf, OPERATIONS_KEY } from "./messages.ts";
import { messagesInCall, messagesInResult } from "./normalise.ts";

const contentOf = (messages: readonly unknown[]) =>
  messages.length ? { [OPERATIONS_KEY]: messages } : { status: "failed" };

/** The messages of a finished call: those in its arguments if it is of our tool, or else those in its result. */
export function messagesOf(
  toolName: string,
  call: ToolCall,
  result: MessageOf<"tool"> | undefined,
): readonly unknown[] {
  return call.function.name === toolName
    ? messagesInCall(readArguments(call.function.arguments))
    : messagesInResult(textOf(result?.content));
}

/**
 * Makes a function that adds `a2ui-surface` activities to one stream of checked events, for clients other than ours.
 * A stream that `replays` a thread opens with its history.
 */
export function deriveSurfaces(toolName: string, replays: boolean): (event: AgentEvent) => AgentEvent[] {
  const calls = new Map<string, { json: PartialJson; args: unknown; shown: boolean }>();
  let historyIsNext = replays;
  const snapshot = (toolCallId: string, content: Record<string, unknown>): AgentEvent => ({
    type: "ACTIVITY_SNAPSHOT",
    messageId: activityIdOf(toolCallId),
    activityType: ACTIVITY_TYPE,
    content,
    replace: true,
  });

  return (event) => {
    if (event.type === "MESSAGES_SNAPSHOT" && historyIsNext) {
      historyIsNext = false;
      const messages = withActivities(event.messages, (call, result) => {
        const found = messagesOf(toolName, call, result);
        return found.length
          ? { id: activityIdOf(call.id), activityType: ACTIVITY_TYPE, content: contentOf(found) }
          : undefined;
      });
      return [{ ...event, messages }];
    }
    if (event.type === "TOOL_CALL_RESULT") {
      const messages = messagesInResult(textOf(event.content));
      return messages.length ? [event, snapshot(event.toolCallId, contentOf(messages))] : [event];
    }
    if (event.type === "TOOL_CALL_START" && event.toolCallName === toolName) {
      calls.set(event.toolCallId, { json: new PartialJson(), args: undefined, shown: false });
      return [event, snapshot(event.toolCallId, { status: "building" })];
    }
    const call = (event.type === "TOOL_CALL_ARGS" || event.type === "TOOL_CALL_END") && calls.get(event.toolCallId);
    if (!call) return [event];
    if (event.type === "TOOL_CALL_END") calls.delete(event.toolCallId);
    else {
      call.args = call.json.write(event.delta);
      // Each snapshot repeats the last, so there is one when the components are whole, and one at the end.
      if (call.shown || !call.json.finished.has("components") || !call.json.finished.has("surfaceId")) return [event];
      call.shown = true;
    }
    return [event, snapshot(event.toolCallId, contentOf(messagesInCall(call.args, call.json)))];
  };
}
