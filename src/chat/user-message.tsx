import { signal } from "@preact/signals-core";
import { getMediaParts } from "../protocol/media-types.ts";
import { ACT_METADATA } from "../protocol/notes.ts";
import { textOf } from "../protocol/tool-results.ts";
import type { MessageOf } from "../protocol/types.ts";
import { h } from "../view/jsx.ts";
import { listen } from "../view/listen.ts";
import type { ViewNode } from "../view/nodes.ts";
import { bind } from "../view/purpose.ts";
import { attachment } from "./attachments/attachment.tsx";
import { contentOf } from "./attachments/tray.ts";
import type { Conversation } from "./conversation.ts";
import { copyButton, iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";
import { onKeys } from "./keys.ts";

type UserMessage = MessageOf<"user">;

function files(conversation: Conversation, message: UserMessage): ViewNode {
  const media = getMediaParts(message.content);
  const draw = () => <div class="vt-attachments">{media.map((part) => attachment(conversation, part))}</div>;
  return media.length > 0 && conversation.once(`files ${message.id}`, draw);
}

function bubble(conversation: Conversation, message: UserMessage, queued?: true): ViewNode {
  const act = message.metadata?.[ACT_METADATA];
  return conversation.chat.part(
    "userMessage",
    () => ({ message }),
    <div key={message.id} class="vt-user" dir="auto" data-queued={queued} data-act={act ? true : undefined}>
      {files(conversation, message)}
      {act ? String(act) : textOf(message.content)}
    </div>,
  );
}

export function queuedMessage(conversation: Conversation, message: UserMessage): ViewNode {
  const { chat, thread } = conversation;
  const takeBack = () => {
    thread.unqueue(message.id);
    chat.focusInput();
  };
  return (
    <div key={message.id} class="vt-queued">
      {bubble(conversation, message, true)}
      {iconButton(chat.label("unqueue"), ICONS.close, takeBack)}
    </div>
  );
}

/** Keep the node: it holds what has been typed. */
function editor(conversation: Conversation, message: UserMessage, close: () => void): ViewNode {
  const { chat, thread } = conversation;
  const text = signal(textOf(message.content));
  const save = () => {
    const content = contentOf(text.peek().trim(), getMediaParts(message.content));
    if (!content) return;
    close();
    conversation.follow();
    void thread.edit(message.id, content);
  };
  const keys = listen({ keydown: (event) => onKeys(event, { Enter: save, Escape: close }) }, (input) => input.focus());
  const set = (typed: string | boolean) => {
    text.value = String(typed);
  };
  const bound = bind({ get: () => text.value, set }, keys);
  const Editor = () => (
    <div class="vt-editor">
      {files(conversation, message)}
      <textarea class="vt-input" dir="auto" aria-label={chat.label("edit")} use={bound} />
      <div class="vt-editor-buttons">
        <button class="vt-button" type="button" onClick={close}>
          {chat.label("cancel")}
        </button>
        <button class="vt-button" type="button" data-primary onClick={save}>
          {chat.label("save")}
        </button>
      </div>
    </div>
  );
  return <Editor />;
}

/** What the person said, which they can copy, or edit into a new branch. */
export function userMessage(conversation: Conversation, id: string): ViewNode {
  const { chat } = conversation;
  const read = () => conversation.read(id).message as UserMessage | undefined;
  const editing = signal<ViewNode>(undefined);
  const copy = copyButton(chat, "copyText", () => textOf(read()?.content ?? ""));
  const edit = () => {
    editing.value = editor(conversation, read() as UserMessage, close);
  };
  const close = () => {
    editing.value = undefined;
    chat.focusInput();
  };
  function UserMessage(): ViewNode {
    const message = read();
    if (!message) return null;
    if (editing.value) return editing.value;
    const actions = (
      <div class="vt-actions" data-of="user">
        {copy}
        {iconButton(chat.label("edit"), ICONS.pencil, edit)}
      </div>
    );
    return [
      bubble(conversation, message),
      !message.metadata?.[ACT_METADATA] && chat.part("userActions", () => ({ message, edit }), actions),
    ];
  }
  return <UserMessage />;
}
