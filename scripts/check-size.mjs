// Bundles small apps as a user would, and holds what each loads by its first reply to a budget. Frameworks are left out.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const HOOKS = `CopilotProvider, useAgent, useAgentContext, useAgentState, useComponent, useCopilotAction,
  useFrontendTool, useHumanInTheLoop, useInterrupt, useRenderToolCall`;
const UI_OR_SERVER = /marked|sugar-high|streamparser|dist\/(chat|markdown|server|agent|stores)\//;

const FOR_A_REPLY = /^out\/(read-events|markdown|turn|following)-/;
const LAZY_OR_SERVER = /marked|sugar-high|cfworker|dist\/(server|agent|stores)\//;

const A2UI_KB = 25;

const APPS = [
  ...Object.entries({ react: 106, vue: 107, angular: 113, element: 109 }).map(([entry, kb]) => ({
    name: `Chat, ${entry}`,
    kb,
    code: `export * from "vitrine/${entry}"`,
    without: LAZY_OR_SERVER,
  })),
  { name: "React hooks", kb: 42, code: `export { ${HOOKS} } from "vitrine/react"`, without: UI_OR_SERVER },
  { name: "Inspector, in production", kb: 1, code: 'export { inspect } from "vitrine/inspector"', without: /panel/ },
  { name: "Headless client", kb: 37, code: 'export { createClient } from "vitrine"', without: UI_OR_SERVER },
];

for (const { name, kb, code, without } of APPS) {
  const { metafile, outputFiles } = await build({
    stdin: { contents: code, resolveDir: process.cwd() },
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    target: "es2022",
    external: ["react", "vue", "@angular/core"],
    outdir: "out",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const withImports = (...roots) => {
    const paths = new Set(roots);
    for (const path of paths) {
      for (const link of metafile.outputs[path].imports)
        if (link.kind === "import-statement" && !link.external) paths.add(link.path);
    }
    return [...paths];
  };
  const contents = (path) => outputFiles.find((file) => file.path.replaceAll("\\", "/").endsWith(path)).contents;
  const kilobytes = (paths) =>
    paths.reduce((sum, path) => sum + gzipSync(contents(path), { level: 9 }).length, 0) / 1000;

  const initial = withImports("out/stdin.js");
  const lazy = initial.flatMap((path) => metafile.outputs[path].imports.map((link) => link.path));
  const forReply = withImports(...initial, ...lazy.filter((path) => FOR_A_REPLY.test(path)));
  const size = kilobytes(initial);
  const inputs = initial.flatMap((path) => Object.entries(metafile.outputs[path].inputs));
  const strays = inputs
    .filter(([path, { bytesInOutput }]) => bytesInOutput && without.test(path))
    .map(([path]) => path);

  console.log(`${name}: ${size.toFixed(1)} kB gzip; ${kilobytes(forReply).toFixed(1)} kB by the first reply, of ${kb}`);
  if (name === "Chat, react") {
    const mode = Object.keys(metafile.outputs).filter((path) => path.startsWith("out/a2ui-mode-"));
    const added = kilobytes(withImports(...initial, ...mode)) - size;
    console.log(`A2UI with its basic catalog: ${added.toFixed(1)} kB gzip more, of ${A2UI_KB}`);
    if (!mode.length || added > A2UI_KB) process.exitCode = 1;
  }
  if (strays.length) console.error(`  must not load ${strays.join(", ")}`);
  if (name.startsWith("Inspector") && outputFiles.length > 1) process.exitCode = 1;
  if (kilobytes(forReply) > kb || strays.length) process.exitCode = 1;
}
