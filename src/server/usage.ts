import type { Usage } from "../protocol/types.ts";

function add(total: Usage, more: Usage): Usage {
  const before: Record<string, unknown> = total;
  const sums = Object.entries(more).flatMap(([name, count]) =>
    typeof count === "number" ? [[name, Number(before[name] ?? 0) + count]] : [],
  );
  return { ...total, ...Object.fromEntries(sums) };
}

/** Adds up the tokens of several calls or runs, into one entry for each model. */
export function sumUsage(entries: readonly Usage[]): Usage[] {
  const totals = new Map<string, Usage>();
  for (const entry of entries) {
    const key = `${entry.provider}\n${entry.model}`;
    const total = totals.get(key);
    totals.set(key, total ? add(total, entry) : entry);
  }
  return [...totals.values()];
}
