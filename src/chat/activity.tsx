import type { ActivityProps } from "../client/mode.ts";
import { GENERATED_FILE_ACTIVITY, getMediaParts, parseContentParts } from "../protocol/media-types.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { renderOutputMedia } from "./attachments/output-media.tsx";
import type { Conversation } from "./conversation.ts";

/** An activity, drawn by the developer's renderer for its type or else by a mode. One that has neither is not shown. */
export function activity(conversation: Conversation, messageId: string, activityType: string): ViewNode {
  const { chat, thread } = conversation;
  const renderer = chat.client.connection.options.renderActivityMessages?.findLast(
    (candidate) =>
      candidate.render &&
      candidate.activityType === activityType &&
      (candidate.agentId ?? thread.agentId) === thread.agentId,
  );
  if (!renderer && activityType === GENERATED_FILE_ACTIVITY) {
    const { message } = conversation.read(messageId);
    const parts = message?.role === "activity" ? getMediaParts(parseContentParts(message.content.parts)) : [];
    return conversation.once(`file ${messageId}`, () => renderOutputMedia(conversation, parts));
  }
  if (!renderer) {
    const mode = chat.modes.forActivity(activityType);
    return (
      mode &&
      conversation.once(`${activityType} ${messageId}`, () => mode.drawActivity({ ...conversation.stage, messageId }))
    );
  }
  const { message } = conversation.read(messageId);
  if (message?.role !== "activity") return null;
  const props = { activityType, content: message.content, message } satisfies ActivityProps;
  const fallback = <div class="vt-marker">{chat.label("renderFailed")}</div>;
  const onError = (error: unknown) => chat.renderFailed(`The renderer of "${activityType}"`, error);
  return <div class="vt-card">{{ kind: "outlet", component: renderer.render, props, fallback, onError }}</div>;
}
