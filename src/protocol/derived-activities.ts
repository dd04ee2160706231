import { callsIn, Transcript } from "./transcript.ts";
import type { Message, MessageOf, ToolCall } from "./types.ts";

type Derive = (
  call: ToolCall,
  result: MessageOf<"tool"> | undefined,
) => Omit<MessageOf<"activity">, "role"> | undefined;

/** A history with the activities that `derive` makes of its calls, each behind its call's results, unless it is there. */
export function withActivities(messages: readonly Message[], derive: Derive): Message[] {
  const ids = new Set(messages.map(({ id }) => id));
  const transcript = new Transcript(() => {});
  transcript.replaceAll(messages);
  let waiting: Message[] = [];
  const history = messages.flatMap((message) => {
    if (message.role === "tool") return [message];
    const before = waiting;
    waiting = callsIn(message).flatMap((call) => {
      const activity = derive(call, transcript.result({ messageId: message.id, callId: call.id }));
      return activity && !ids.has(activity.id) ? [{ ...activity, role: "activity" as const }] : [];
    });
    return [...before, message];
  });
  return [...history, ...waiting];
}
