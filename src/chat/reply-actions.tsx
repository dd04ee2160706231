import { computed } from "@preact/signals-core";
import { markdownModule } from "../markdown/lazy-markdown.ts";
import type { Rating } from "../protocol/notes.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { copyButton, iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";
import { readAloud } from "./read-aloud.ts";

/** All that the agent has said in the turn that ends with this message. */
function replyText({ thread }: Conversation, id: string): string {
  const { list, ids } = thread.replica.fold.transcript;
  const texts: string[] = [];
  for (let index = ids.lastIndexOf(id); index >= 0 && list[index]?.role !== "user"; index--) {
    const message = list[index];
    if (message?.role === "assistant" && !message.subagentRunId && message.content) texts.unshift(message.content);
  }
  return texts.join("\n\n");
}

/** The row under a finished reply, whose last assistant message is `messageId`. */
export function replyActions(conversation: Conversation, messageId: string): ViewNode {
  const { chat, thread } = conversation;
  const text = () => replyText(conversation, messageId);
  const copy = copyButton(chat, "copyText", text);
  const speech = readAloud(() => markdownModule.get()?.plainText(text()) ?? text(), chat);
  const rating = computed(() => conversation.ratings.value.get(messageId) ?? null);
  const rate = (next: Rating) => thread.rate(messageId, next);
  const regenerate = () => {
    conversation.follow();
    chat.focusInput();
    return thread.regenerate(messageId);
  };
  const thumb = (own: "up" | "down", label: "rateUp" | "rateDown", icon: ViewNode) =>
    iconButton(chat.label(label), icon, () => rate(rating.value === own ? null : own), {
      "aria-pressed": rating.value === own,
    });

  function Actions(): ViewNode {
    const hasText = text() !== "";
    return chat.part(
      "replyActions",
      () => ({ messageId, text: text(), rating: rating.value, rate, regenerate }),
      <div class="vt-actions">
        {hasText && copy}
        {chat.offers("feedback") && [thumb("up", "rateUp", ICONS.thumbUp), thumb("down", "rateDown", ICONS.thumbDown)]}
        {hasText &&
          speech &&
          iconButton(chat.label("readAloud"), ICONS.speaker, speech.toggle, {
            "aria-pressed": speech.isOn.value,
            use: speech.endWithElement,
          })}
        {iconButton(chat.label("regenerate"), ICONS.redo, regenerate)}
      </div>,
    );
  }
  return <Actions key={`${messageId} actions`} />;
}
