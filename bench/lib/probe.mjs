// Runs in every frame. Notes when each sentinel first reaches the DOM, and reads only what changed.
export function probe() {
  const seen = { highest: -1, sightings: [], longestTask: 0, iframes: 0 };
  window.__race = seen;
  const tail = (node) =>
    node.nodeType === Node.TEXT_NODE ? node.substringData(Math.max(0, node.length - 400), 400) : node.textContent;

  new MutationObserver((records) => {
    const before = seen.highest;
    for (const record of records) {
      for (const node of record.type === "characterData" ? [record.target] : record.addedNodes) {
        if (node.nodeName === "SCRIPT") continue;
        if (node.nodeName === "IFRAME" || node.querySelector?.("iframe")) seen.iframes++;
        for (const [, n] of tail(node)?.matchAll(/zq(\d+)q/g) ?? []) seen.highest = Math.max(seen.highest, Number(n));
      }
    }
    if (seen.highest === before) return;
    // An iframe may be thrown away, so it reports at once.
    if (window === top) seen.sightings.push([seen.highest, Date.now()]);
    else console.debug(`sighting ${seen.highest} ${Date.now()}`);
  }).observe(document, { subtree: true, childList: true, characterData: true });

  new PerformanceObserver((list) => {
    for (const { duration } of list.getEntries()) seen.longestTask = Math.max(seen.longestTask, duration);
  }).observe({ type: "longtask" });
}

// Runs in the page at the end. Returns what is wrong with the DOM, if anything.
export function findFault({ expect, elements = {} }) {
  const text = document.body.textContent;
  const missing = expect.filter((part) => !text.includes(part));
  if (missing.length) return `${missing.length} of ${expect.length} sentinels missing`;
  for (const [selector, least] of Object.entries(elements)) {
    const count = document.querySelectorAll(selector).length;
    if (count < least) return `${count} of ${least} "${selector}" elements`;
  }
}
