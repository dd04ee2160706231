import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";
import { copyButton } from "./icon-button.tsx";

interface Block {
  language: string;
  code: () => string;
  body: ViewNode;
}

function Frame({ chat, language, code, body, copy }: Block & { chat: ChatModel; copy: ViewNode }): ViewNode {
  return chat.part(
    "codeBlock",
    () => ({ language, code: code() }),
    <div class="vt-code-block">
      <div class="vt-code-header">
        <span>{language}</span>
        {copy}
      </div>
      {body}
    </div>,
  );
}

export function codeBlock(chat: ChatModel, block: Block): ViewNode {
  return <Frame chat={chat} {...block} copy={copyButton(chat, "copy", block.code)} />;
}
