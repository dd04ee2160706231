/**
 * Keeps `anchor` at its position in the viewport until the height of `scroller`'s content is stable for one frame.
 * Pages with `content-visibility` change from an estimated height to their real one as they near the viewport, and the
 * browser's scroll anchoring can miss such a change directly after a scripted scroll.
 */
export function holdScrollAnchor(scroller: Element, anchor: Element): void {
  const { scrollTop, scrollHeight } = scroller;
  const anchorTop = anchor.getBoundingClientRect().top;
  requestAnimationFrame(() => {
    if (scroller.scrollHeight === scrollHeight) return;
    // A different `scrollTop` means that the browser has compensated, or that the user has scrolled.
    if (scroller.scrollTop === scrollTop) scroller.scrollBy(0, anchor.getBoundingClientRect().top - anchorTop);
    holdScrollAnchor(scroller, anchor);
  });
}
