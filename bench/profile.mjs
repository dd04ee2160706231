// Sums a profile's samples by npm package. Usage: node profile.mjs results/<contestant>.<workload>.cpuprofile
import { existsSync, readFileSync } from "node:fs";
import { SourceMap } from "node:module";
import { basename } from "node:path";
import { fromRoot } from "./lib/contestants.mjs";

const file = process.argv[2];
const { nodes, samples } = JSON.parse(readFileSync(file, "utf8"));
const maps = new Map();

function packageOf({ url, lineNumber, columnNumber }) {
  if (url.startsWith("http")) {
    const path = fromRoot(`dist/${basename(file).split(".")[0]}/${basename(url)}.map`);
    if (!maps.has(path))
      maps.set(path, existsSync(path) ? new SourceMap(JSON.parse(readFileSync(path, "utf8"))) : undefined);
    url = maps.get(path)?.findEntry(lineNumber, columnNumber).originalSource ?? url;
  }
  return (
    /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(url)?.[1].replace(/^(micromark|mdast|hast|unist)\b.*/, "$1*") ??
    (url.startsWith("node:") ? url : "other")
  );
}

// A native call is labelled with the package that made it.
const labels = new Map();
const byId = new Map(nodes.map((node) => [node.id, node]));
const pending = [[nodes[0], ""]];
for (const [{ id, callFrame, children = [] }, caller] of pending) {
  const own = callFrame.url && packageOf(callFrame);
  labels.set(id, own || `${caller} ${callFrame.functionName}`.trim());
  for (const child of children) pending.push([byId.get(child), own || caller]);
}

const busy = samples.map((id) => labels.get(id)).filter((label) => label !== "(idle)");
const ranked = [...Map.groupBy(busy, (label) => label)].sort((a, b) => b[1].length - a[1].length);
console.log(
  ranked
    .slice(0, 12)
    .map(([label, hits]) => `${label} ${Math.round((hits.length * 100) / busy.length)}%`)
    .join(", "),
);
