import { untracked } from "@preact/signals-core";
import { markdownModule } from "../markdown/lazy-markdown.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { codeBlock } from "./code-block.tsx";
import type { Conversation } from "./conversation.ts";

/** A message's text as markdown. */
export function prose(conversation: Conversation, id: string): ViewNode {
  const { chat } = conversation;
  const source = () => conversation.read(id);
  const loaded = markdownModule.get();
  if (!loaded) return markdownModule.hasFailed() && <div class="vt-plain">{source().text}</div>;
  return conversation.once(`text ${id}`, () =>
    loaded.markdown(source, {
      get allowOrigins() {
        return chat.client.connection.options.allowOrigins ?? [];
      },
      codeBlock: (block) => codeBlock(chat, block),
      loadImageLabel: (host) => chat.label("loadImage", { host }),
      plugins: Object.assign({}, ...(untracked(() => chat.given("markdownPlugins")) ?? [])),
    }),
  );
}
