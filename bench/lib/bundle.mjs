// The production build that every contestant gets.
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { fromRoot } from "./contestants.mjs";

// With `extras` off, the page is only a chat: no tool renderer and no state view.
export const bundle = ({ name, page, alias }, { extras = true, ...overrides } = {}) =>
  build({
    entryPoints: { page: fromRoot(`contestants/${name}/${page ?? "page.jsx"}`) },
    outdir: fromRoot(`dist/${name}`),
    absWorkingDir: fromRoot(""),
    alias,
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    jsx: "automatic",
    tsconfigRaw: {},
    define: { "process.env.NODE_ENV": '"production"', EXTRAS: String(extras), ngDevMode: "false" },
    loader: { ".woff": "file", ".woff2": "file", ".ttf": "file" },
    logLevel: "error",
    ...overrides,
  });

// Builds a contestant's page into dist/<name>/.
export async function buildPage(contestant) {
  const directory = fromRoot(`dist/${contestant.name}`);
  rmSync(directory, { recursive: true, force: true });
  await bundle(contestant, { sourcemap: "external" });
  const styles = existsSync(`${directory}/page.css`) ? '<link rel="stylesheet" href="page.css">' : "";
  writeFileSync(
    `${directory}/index.html`,
    `<!doctype html><meta charset="utf-8">${styles}<style>body{margin:0;font-family:sans-serif}#root{height:100vh}</style>
<div id="root"></div><script type="module" src="page.js"></script>`,
  );
}
