import type { Behaviour } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";
import { onKeys } from "./keys.ts";

function target(chat: ChatModel, on: string): string {
  if (chat.layout !== "inline" && !chat.isOpen) return ".vt-dock button";
  if (on === "threads") return ".vt-header button";
  // On a phone the caret would raise the keyboard over the reply.
  return matchMedia("(pointer: coarse)").matches
    ? ".vt-scroller"
    : ".vt-footer :is(textarea, input:not([hidden]), [contenteditable])";
}

/** Moves the focus on from a control that has just gone away, and lets Escape close a panel. */
export function manageFocus(chat: ChatModel): Behaviour {
  return (root) => {
    const served = chat.focusRequest.peek();
    const stop = chat.focusRequest.subscribe((request) => {
      if (!request || request === served) return;
      requestAnimationFrame(() =>
        root.querySelector<HTMLElement>(target(chat, request.on))?.focus({ preventScroll: true }),
      );
    });
    const onKeyDown = (event: KeyboardEvent) => {
      if (chat.layout !== "inline" && event.composedPath().includes(root)) onKeys(event, { Escape: chat.close });
    };
    // On the window, so that a user's component has had its chance to claim the key whichever way it listens.
    addEventListener("keydown", onKeyDown);
    return () => {
      stop();
      removeEventListener("keydown", onKeyDown);
    };
  };
}
