import { h } from "../view/jsx.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { holdScrollAnchor } from "./scroll-anchor.ts";

/** The button above a long thread. Scrolling up to it presses it. */
export function earlier(conversation: Conversation): ViewNode {
  const { chat, history, following } = conversation;
  let isBusy = false;
  async function show(): Promise<void> {
    if (isBusy) return;
    isBusy = true;
    following.value = false;
    await history.load();
    const anchor = conversation.root?.querySelector(".vt-user");
    // Browsers hold a reader's place by themselves, but not at the very top, and Safari not at all.
    const top = anchor?.getBoundingClientRect().top ?? 0;
    history.showMore();
    requestAnimationFrame(() => {
      conversation.root?.scrollBy(0, (anchor?.getBoundingClientRect().top ?? 0) - top);
      if (conversation.root && anchor) holdScrollAnchor(conversation.root, anchor);
      isBusy = false;
    });
  }
  const pressOnSight: Behaviour = (button) => {
    const observer = new IntersectionObserver(([entry]) => entry?.isIntersecting && !following.peek() && show());
    observer.observe(button);
    return () => observer.disconnect();
  };
  const Earlier = () =>
    history.hasMore.value && (
      <button class="vt-button vt-earlier" type="button" onClick={show} use={pressOnSight}>
        {chat.label("earlier")}
      </button>
    );
  return <Earlier />;
}
