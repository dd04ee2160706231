// Medians, tables and the JSON file.
import { mkdirSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";
import { dirname } from "node:path";

export const percentile = (values, p) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * p))];

const format = (value) =>
  value === undefined ? "-" : value < 10 && value % 1 ? value.toFixed(1) : String(Math.round(value));

export function printTable(header, rows) {
  for (const row of [header, header.map(() => "---"), ...rows]) console.log(`| ${row.join(" | ")} |`);
}

// One row per workload and contestant. A row with any failed run shows the failure and no numbers.
export function printMedians(runs, columns) {
  const groups = Map.groupBy(runs, (run) => `${run.workload} | ${run.contestant}`);
  const rows = [...groups].map(([label, group]) => {
    const failed = group.filter((run) => run.failed);
    const median = (column) =>
      failed.length
        ? "-"
        : format(
            percentile(
              group.map((run) => run[column]),
              0.5,
            ),
          );
    return [
      label,
      ...columns.map(median),
      failed.length
        ? `FAILED ${failed.length}/${group.length}: ${failed[0].failed}`
        : `ok ${group.length}/${group.length}`,
    ];
  });
  printTable(["workload", "contestant", ...columns, "check"], rows);
}

export function saveJson(path, data) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(
    path,
    JSON.stringify({ node: process.version, cpu: cpus()[0].model, cores: cpus().length, ...data }, null, 1),
  );
}
