import { randomId } from "../../protocol/random-id.ts";
import { callsIn, type Transcript } from "../../protocol/transcript.ts";
import type { Message, MessageOf } from "../../protocol/types.ts";

/** The messages that one model call produced. */
export interface ReplyGroup {
  readonly role: "assistant";
  readonly id: string;
  readonly messages: MessageOf<"assistant" | "reasoning">[];
}

/** The conversation as a provider sees it. Tool results belong to the reply that called them. */
export type HistoryEntry = MessageOf<"user"> | ReplyGroup;

/** The messages of one of our replies have the ids `<reply id>.0`, `<reply id>.1` and so on. */
const REPLY_MESSAGE_ID = /^(reply-.+)\.\d+$/;

export const createReplyId = (): string => `reply-${randomId()}`;

export function getReplyId({ id }: Message): string | undefined {
  return REPLY_MESSAGE_ID.exec(id)?.[1];
}

export function groupHistory(messages: readonly Message[]): HistoryEntry[] {
  const entries: HistoryEntry[] = [];
  for (const message of messages) {
    if (message.role === "user") entries.push(message);
    if (message.role !== "assistant" && message.role !== "reasoning") continue;
    const replyId = getReplyId(message);
    const previous = entries.at(-1);
    // Another agent's messages have no common id. They form one reply up to the first that has calls.
    const isSameReply =
      previous?.role === "assistant" &&
      (replyId ? previous.id === replyId : !callsIn(previous.messages.at(-1) as Message).length);
    if (isSameReply) previous.messages.push(message);
    else entries.push({ role: "assistant", id: replyId ?? message.id, messages: [message] });
  }
  return entries;
}

/** Whether a reply has text or a call. One that was stopped while reasoning has neither. */
export function hasOutput({ messages }: ReplyGroup): boolean {
  return messages.some(
    (message) => message.role === "assistant" && (message.content?.trim() || callsIn(message).length),
  );
}

export function listResults({ messages }: ReplyGroup, transcript: Transcript): MessageOf<"tool">[] {
  return messages.flatMap((message) =>
    callsIn(message).flatMap((call) => transcript.result({ messageId: message.id, callId: call.id }) ?? []),
  );
}
