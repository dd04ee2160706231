import type { Behaviour } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";

/** Narrows the page by the width of an open sidebar. One that fills the screen covers it instead, and only if asked. */
export function makeRoom(chat: ChatModel): Behaviour {
  return (panel) => {
    const { style } = document.body;
    const original = style.marginInlineEnd;
    const observer = new ResizeObserver(() => {
      const width = panel.offsetWidth;
      const covers = width >= document.documentElement.clientWidth;
      style.marginInlineEnd = width && !covers ? `${width}px` : original;
      if (covers && chat.isOpenByDefault) requestAnimationFrame(() => chat.setOpen(false));
    });
    observer.observe(panel);
    return () => {
      observer.disconnect();
      style.marginInlineEnd = original;
    };
  };
}
