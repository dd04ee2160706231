import type { ReadonlySignal } from "@preact/signals-core";
import { steady } from "../client/steady.ts";
import { FORK, NOTE_PREFIX } from "../protocol/notes.ts";
import type { Message, MessageOf } from "../protocol/types.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { activity } from "./activity.tsx";
import { callPlace } from "./call-place.tsx";
import type { Conversation } from "./conversation.ts";
import { disclosure } from "./disclosure.tsx";
import { ForkSwitcher } from "./fork.tsx";
import { prose } from "./prose.tsx";
import { userMessage } from "./user-message.tsx";

/** What a message's own view depends on. It does not change with each token, so only the markdown redraws. */
interface Outline {
  role: Message["role"] | undefined;
  hasText: boolean;
  streaming: boolean;
  callIds: string[];
  activityType: string | undefined;
  subagent: string | undefined;
}

interface MessageProps {
  conversation: Conversation;
  id: string;
  outline: ReadonlySignal<Outline>;
}

function speech(conversation: Conversation, id: string, { subagent, streaming }: Outline): ViewNode {
  const { chat, thread } = conversation;
  const props = () => ({ message: conversation.read(id).message as MessageOf<"assistant">, streaming });
  if (!subagent) return chat.part("assistantMessage", props, <div class="vt-assistant">{prose(conversation, id)}</div>);
  const known = thread.replica.watch("run").standing.subagents?.find(({ id }) => id === subagent);
  const name = known?.name || chat.label("subagent");
  const summary = known?.error === undefined ? name : `${name} · ${chat.label("toolFailed")}`;
  return chat.part(
    "subagent",
    () => ({ ...props(), name }),
    disclosure("subagent", summary, streaming, [prose(conversation, id), known?.error]),
  );
}

function MessageView({ conversation, id, outline }: MessageProps): ViewNode {
  const { chat } = conversation;
  const { role, hasText, streaming, callIds, activityType } = outline.value;

  if (activityType === NOTE_PREFIX + FORK) return <ForkSwitcher conversation={conversation} id={id} />;
  if (activityType !== undefined) return activity(conversation, id, activityType);
  if (role === "user") return conversation.once(`user ${id}`, () => userMessage(conversation, id));
  if (role === "reasoning" && (hasText || streaming)) {
    return chat.part(
      "reasoning",
      () => ({ message: conversation.read(id).message as MessageOf<"reasoning">, streaming }),
      disclosure("reasoning", chat.label(streaming ? "thinking" : "thought"), streaming, prose(conversation, id)),
    );
  }
  if (role !== "assistant") return null;
  // Calls stand beside the text and not in it, so that replacing one leaves the other alone.
  return [
    hasText && speech(conversation, id, outline.value),
    callIds.map((callId) =>
      conversation.once(`call ${id}\n${callId}`, () => callPlace(conversation, { messageId: id, callId })),
    ),
  ];
}

export function message(conversation: Conversation, id: string): ViewNode {
  return conversation.once(`message ${id}`, () => {
    const outline = steady((): Outline => {
      const { message, text, streaming } = conversation.read(id);
      const calls = message?.role === "assistant" ? message.toolCalls : undefined;
      const activityType = message?.role === "activity" ? message.activityType : undefined;
      return {
        activityType,
        role: message?.role,
        subagent: message?.subagentRunId,
        hasText: text !== "",
        streaming,
        callIds: calls?.map((call) => call.id) ?? [],
      };
    });
    return <MessageView key={id} conversation={conversation} id={id} outline={outline} />;
  });
}
