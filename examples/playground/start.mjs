// Bundles the playground's page and server, then runs the server.
import { copyFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const common = { bundle: true, format: "esm", logLevel: "warning" };

await Promise.all([
  build({
    ...common,
    entryPoints: [here("page.tsx"), here("desk.css")],
    outdir: here("dist/public"),
    loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
    splitting: true,
    minify: true,
    // A production build would leave the inspector out.
    define: { "process.env.NODE_ENV": '"development"' },
  }),
  build({
    ...common,
    entryPoints: [here("server.ts"), here("budget-server.ts"), here("queue-server.ts")],
    outdir: here("dist"),
    platform: "node",
    packages: "external",
  }),
]);
await copyFile(here("index.html"), here("dist/public/index.html"));
await copyFile(new URL("chart.umd.min.js", import.meta.resolve("chart.js")), here("dist/public/chart.umd.min.js"));
await import(new URL("dist/server.js", import.meta.url).href);
