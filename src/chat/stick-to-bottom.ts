import { effect, type Signal } from "@preact/signals-core";
import type { Behaviour } from "../view/nodes.ts";

/** How near the end a person must scroll to be following again, in pixels. */
const NEAR = 24;

/** Whether a scroll of `distance`, which leaves `gap` below, starts or stops the following, if it does either. */
export function followsAfterScroll(distance: number, gap: number): boolean | undefined {
  // Content that shrinks also moves the top up, but leaves no gap.
  return distance < 0 && gap > 1 ? false : gap <= NEAR || undefined;
}

/** Keeps a scroller at its end while `following`, which scrolling up clears and scrolling back down sets. */
export function stickToBottom(following: Signal<boolean>): Behaviour {
  return (scroller) => {
    let lastTop = 0;
    const stick = () => {
      if (!following.peek()) return;
      scroller.scrollTop = scroller.scrollHeight;
      lastTop = scroller.scrollTop;
    };
    const onScroll = () => {
      const top = scroller.scrollTop;
      if (top === lastTop) return;
      const gap = scroller.scrollHeight - scroller.clientHeight - top;
      following.value = followsAfterScroll(top - lastTop, gap) ?? following.peek();
      lastTop = top;
    };

    // The observer runs after layout and before paint, so following forces no layout and never shows a late frame.
    const observer = new ResizeObserver(stick);
    for (const box of [scroller, ...scroller.children]) observer.observe(box);
    scroller.addEventListener("scroll", onScroll, { passive: true });
    const stop = effect(() => void (following.value && stick()));
    return () => {
      stop();
      observer.disconnect();
      scroller.removeEventListener("scroll", onScroll);
    };
  };
}
