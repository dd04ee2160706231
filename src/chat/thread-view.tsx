import { h } from "../view/jsx.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import { purposeful } from "../view/purpose.ts";
import { announceReplies } from "./announcer.ts";
import type { Conversation } from "./conversation.ts";
import { earlier } from "./earlier.tsx";
import { ICONS } from "./icons.ts";
import { Interrupts } from "./interrupts.tsx";
import { messages } from "./messages.tsx";
import { stickToBottom } from "./stick-to-bottom.ts";
import { Suggestions } from "./suggestions.tsx";
import { queuedMessage } from "./user-message.tsx";

interface Props {
  conversation: Conversation;
}

const Earlier = ({ conversation }: Props) => conversation.once("earlier", () => earlier(conversation));

const Messages = ({ conversation }: Props) => conversation.once("messages", () => messages(conversation));

function Welcome({ conversation: { chat, thread, isEmpty } }: Props): ViewNode {
  return (
    thread.loaded.value &&
    isEmpty.value &&
    chat.part("welcome", () => ({}), <div class="vt-welcome">{chat.label("welcome")}</div>)
  );
}

function Indicator({ conversation: { chat, isQuiet } }: Props): ViewNode {
  return (
    isQuiet.value &&
    chat.part("indicator", () => ({}), <div class="vt-indicator" role="img" aria-label={chat.label("working")} />)
  );
}

function Queued({ conversation }: Props): ViewNode {
  return conversation.thread.queued.value.map((queued) => queuedMessage(conversation, queued));
}

function Failure({ conversation: { chat, thread } }: Props): ViewNode {
  const error = thread.error.get();
  const retry = () => {
    chat.focusInput();
    return thread.retry();
  };
  return (
    error &&
    chat.part(
      "error",
      () => ({ error, retry }),
      <div class="vt-error" role="alert" data-code={error.code}>
        <span class="vt-error-icon">{ICONS.alert}</span>
        <span class="vt-error-text">{error.message}</span>
        <button class="vt-button" type="button" onClick={retry}>
          {chat.label("retry")}
        </button>
      </div>,
    )
  );
}

function ScrollButton({ conversation: { chat, following, follow } }: Props): ViewNode {
  if (following.value) return null;
  const scrollToBottom = () => {
    follow();
    chat.focusInput();
  };
  return chat.part(
    "scrollButton",
    () => ({ scrollToBottom }),
    <button class="vt-scroll-button" type="button" aria-label={chat.label("scrollToBottom")} onClick={scrollToBottom}>
      {ICONS.down}
    </button>,
  );
}

function Column({ conversation }: Props): ViewNode {
  const parts = conversation.chat.mounted.value
    ? [Welcome, Earlier, Messages, Interrupts, Indicator, Queued, Failure, Suggestions]
    : [];
  return conversation.chat.part(
    "messages",
    () => ({}),
    <div class="vt-messages" data-empty={conversation.isEmpty.value || undefined}>
      {parts.map((Part) => (
        <Part conversation={conversation} />
      ))}
    </div>,
  );
}

/** The scrolling part of a chat. */
export function threadView(conversation: Conversation): ViewNode {
  const { following } = conversation;
  const onPage: Behaviour = (scroller) => {
    conversation.root = scroller;
    return stickToBottom(following)(scroller);
  };
  const stick = purposeful(onPage, { following });
  const announce = announceReplies(conversation.thread);
  const ThreadView = () => (
    <div class="vt-thread">
      <section class="vt-scroller" aria-label={conversation.chat.label("messages")} tabIndex={0} use={stick}>
        <div class="vt-column">
          <Column conversation={conversation} />
        </div>
      </section>
      <ScrollButton conversation={conversation} />
      <div class="vt-announcer" aria-live="polite" use={announce} />
    </div>
  );
  return <ThreadView />;
}
