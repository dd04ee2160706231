import { signal } from "@preact/signals-core";
import { h } from "../view/jsx.ts";
import type { Labels } from "../view/labels.ts";
import type { Attributes, ViewNode } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";
import { ICONS } from "./icons.ts";

const COPIED_MS = 1500;

export function iconButton(label: string, icon: ViewNode, onClick: () => void, more?: Attributes): ViewNode {
  return (
    <button class="vt-icon-button" type="button" aria-label={label} title={label} onClick={onClick} {...more}>
      {icon}
    </button>
  );
}

/** Keep the node: it holds whether it has just copied. */
export function copyButton(chat: ChatModel, label: keyof Labels, text: () => string): ViewNode {
  const copied = signal(false);
  const copy = async () => {
    // A browser may refuse. The button then does not claim success.
    await navigator.clipboard.writeText(text()).then(() => {
      copied.value = true;
      setTimeout(() => {
        copied.value = false;
      }, COPIED_MS);
    }, console.warn);
  };
  // A page on plain HTTP has no clipboard, and nor has React Native.
  const Copy = () =>
    globalThis.navigator?.clipboard &&
    iconButton(chat.label(copied.value ? "copied" : label), copied.value ? ICONS.check : ICONS.copy, copy);
  return <Copy />;
}
