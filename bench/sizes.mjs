// Static sizes: the JS of a minimal chat page (React left out) and, with --install, a fresh install.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { bundle } from "./lib/bundle.mjs";
import { fromRoot, loadContestants } from "./lib/contestants.mjs";
import { printTable, saveJson } from "./lib/report.mjs";

const { values: options } = parseArgs({ options: { contestants: { type: "string" }, install: { type: "boolean" } } });
const pinned = JSON.parse(readFileSync(fromRoot("package.json"), "utf8")).dependencies;
const sum = (items, size) => items.reduce((total, item) => total + size(item), 0);

async function bundleSizes(contestant) {
  const { metafile, outputFiles } = await bundle(contestant, {
    extras: false,
    external: ["react", "react-dom"],
    metafile: true,
    write: false,
  });
  const contents = (path) => outputFiles.find((file) => file.path === fromRoot(path)).contents;
  const gzipKb = (paths) => Math.round(sum(paths, (path) => gzipSync(contents(path), { level: 9 }).length) / 1000);
  const all = Object.keys(metafile.outputs);
  // What must load before anything can render: the entry and its static imports.
  const initial = new Set([`dist/${contestant.name}/page.js`]);
  for (const path of initial) {
    for (const link of metafile.outputs[path].imports)
      if (link.kind === "import-statement" && !link.external) initial.add(link.path);
  }
  return {
    initialMinKb: Math.round(sum([...initial], (path) => contents(path).length) / 1000),
    initialGzipKb: gzipKb([...initial]),
    totalGzipKb: gzipKb(all.filter((path) => path.endsWith(".js"))),
    cssGzipKb: gzipKb(all.filter((path) => path.endsWith("/page.css"))),
  };
}

// Counts what npm installs, which includes required peers such as React.
function installSizes({ packages }) {
  const cwd = mkdtempSync(join(tmpdir(), "race-"));
  try {
    writeFileSync(
      join(cwd, "package.json"),
      JSON.stringify({ dependencies: Object.fromEntries(packages.map((name) => [name, pinned[name]])) }),
    );
    execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"], {
      cwd,
      stdio: "ignore",
    });
    const files = readdirSync(join(cwd, "node_modules"), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    return {
      installedMb: Math.round(sum(files, (file) => statSync(join(file.parentPath, file.name)).size) / 1e6),
      packages: Object.keys(JSON.parse(readFileSync(join(cwd, "node_modules/.package-lock.json"), "utf8")).packages)
        .length,
    };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const rows = [];
for (const contestant of (await loadContestants(options.contestants)).filter(({ packages }) => packages)) {
  rows.push({
    contestant: contestant.name,
    ...(await bundleSizes(contestant)),
    ...(options.install && installSizes(contestant)),
  });
}
printTable(Object.keys(rows[0]), rows.map(Object.values));
saveJson(fromRoot("results/sizes.json"), { rows });
