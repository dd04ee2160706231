import { signal } from "@preact/signals-core";
import { blockedHost, imageUrl } from "../../markdown/url-policy.ts";
import { getFileName, type MediaPart } from "../../protocol/media-types.ts";
import { STORED_FILE } from "../../protocol/runtime-wire.ts";
import { h } from "../../view/jsx.ts";
import type { Behaviour, ViewNode } from "../../view/nodes.ts";
import type { Conversation } from "../conversation.ts";
import { ICONS } from "../icons.ts";

/** Where a page may load a part from. An agent can put any address in a thread, so the policy for images holds. */
async function addressOf({ chat, thread }: Conversation, { source }: MediaPart): Promise<string | undefined> {
  const { connection } = chat.client;
  const inline = (data: string) => `data:${source.mimeType};base64,${data}`;
  if (source.type === "data") return inline(source.value);
  if (source.type === "url") {
    const url = imageUrl(source.value);
    return url && !blockedHost(url, connection.options.allowOrigins ?? []) ? url : undefined;
  }
  if (source.provider !== STORED_FILE) return undefined;
  const route = `/threads/${encodeURIComponent(thread.threadId)}/files/${encodeURIComponent(source.value)}`;
  return inline((await connection.ask<{ data: string }>(route, { agentId: thread.agentId })).data);
}

export function fileChip(name: string, icon: ViewNode = ICONS.file, use?: Behaviour): ViewNode {
  return (
    <span class="vt-attachment" title={name} use={use}>
      {icon}
      <span class="vt-attachment-name">{name}</span>
    </span>
  );
}

/** An attachment: its name, and then its picture or a player once that has come into view. Keep the node. */
export function attachment(conversation: Conversation, part: MediaPart): ViewNode {
  const { chat } = conversation;
  const address = signal<string | undefined>(undefined);
  const loadOnSight: Behaviour = (element) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      addressOf(conversation, part).then((url) => {
        address.value = url;
      }, chat.client.connection.warn);
    });
    observer.observe(element);
    return () => observer.disconnect();
  };
  function Attachment(): ViewNode {
    const name = getFileName(part) || chat.label("attachment");
    const src = address.value;
    if (!src)
      return fileChip(name, ICONS.file, part.type === "image" || part.type === "audio" ? loadOnSight : undefined);
    if (part.type === "image")
      return <img class="vt-preview" referrerPolicy="no-referrer" src={src} alt={name} title={name} />;
    // biome-ignore lint/a11y/useMediaCaption: a person's own recording has none.
    return <audio class="vt-player" controls preload="none" src={src} aria-label={name} title={name} />;
  }
  return <Attachment />;
}
