// Says where a renderer's CPU went: script, style, layout, paint and the rest, which a CPU profile lumps together.

const CATEGORIES = ["toplevel", "devtools.timeline", "disabled-by-default-devtools.timeline"];

export const startTrace = (browser, page) => browser.startTracing(page, { categories: CATEGORIES });

// Prints, for each busy thread, the self time of each kind of event and how often it came.
export async function printTrace(browser) {
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  const threadOf = ({ pid, tid }) => `${pid}.${tid}`;
  const names = new Map(
    traceEvents.filter(({ name }) => name === "thread_name").map((it) => [threadOf(it), it.args.name]),
  );
  for (const [thread, events] of Map.groupBy(
    traceEvents.filter(({ tdur }) => tdur),
    threadOf,
  )) {
    const totals = new Map();
    const open = [];
    for (const event of events.sort((a, b) => a.ts - b.ts || b.dur - a.dur)) {
      while (open.length && open.at(-1).ts + open.at(-1).dur <= event.ts) open.pop();
      if (open.length) totals.get(open.at(-1).name).ms -= event.tdur / 1000;
      const { ms = 0, count = 0 } = totals.get(event.name) ?? {};
      totals.set(event.name, { ms: ms + event.tdur / 1000, count: count + 1 });
      open.push(event);
    }
    const ranked = [...totals].sort((a, b) => b[1].ms - a[1].ms);
    const all = ranked.reduce((sum, [, { ms }]) => sum + ms, 0);
    const parts = ranked.slice(0, 12).map(([name, { ms, count }]) => `${name} ${Math.round(ms)} (${count})`);
    if (all > 200) console.log(`${names.get(thread)}, ${Math.round(all)} ms: ${parts.join(", ")}`);
  }
}
