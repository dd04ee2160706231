import { textOf } from "../protocol/tool-results.ts";
import type { Message } from "../protocol/types.ts";
import type { Derive } from "./sinks.ts";

function older(message: Message): Message {
  if (message.role === "tool") return { ...message, content: textOf(message.content) };
  if (message.role !== "user" || typeof message.content === "string") return message;
  const content = message.content.map((part) =>
    part.type !== "text" && part.source.type === "file" ? { type: "text" as const, text: "[Attachment]" } : part,
  );
  return { ...message, content };
}

/** For a client of AG-UI 0.x, which fails on any event, outcome or part that it does not know. */
export const downgrade: Derive = (event) => {
  switch (event.type) {
    case "SUBAGENT_STARTED":
    case "SUBAGENT_FINISHED":
    case "SUBAGENT_ERROR":
      return [];
    case "RUN_STARTED":
      return [event.input ? { ...event, input: { ...event.input, messages: event.input.messages.map(older) } } : event];
    case "RUN_FINISHED": {
      const { outcome, ...rest } = event;
      return [outcome?.type === "interrupt" ? event : rest];
    }
    case "TOOL_CALL_RESULT":
      return [{ ...event, content: textOf(event.content) }];
    case "MESSAGES_SNAPSHOT":
      return [{ ...event, messages: event.messages.map(older) }];
    default:
      return [event];
  }
};
