import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";
import { launch, openPage } from "../lib/browser.mjs";
import { fromRoot } from "../lib/contestants.mjs";

const HTML = `<!doctype html><meta charset="utf-8"><link rel="stylesheet" href="/stdin.css">
<div id="root" style="height:95vh"></div><script type="module" src="/stdin.js"></script>`;

/** A runtime for one user, by default on SQLite, beside some files. `seed` stores a thread. */
export async function serve(options, files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "vitrine-"));
  const store = options.store ?? sqliteStore(join(folder, "db"));
  const runtime = new CopilotRuntime({ identifyUser: () => ({ id: "ann" }), ...options, store });
  const copilot = toNodeListener(runtime);
  const server = createServer((req, res) => {
    if (req.url.startsWith("/api/")) return copilot(req, res);
    const type = req.url.endsWith(".css") ? "text/css" : files[req.url] ? "text/javascript" : "text/html";
    res.setHeader("content-type", type).end(files[req.url] ?? HTML);
  }).listen(0, "127.0.0.1", 2048);
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    async seed(threadId, messages) {
      const body = JSON.stringify({ threadId, runId: "seed", messages });
      await (await fetch(`${url}/api/copilot/agent/default/run`, { method: "POST", body })).text();
    },
    async close() {
      await runtime.close({ drainMs: 0 });
      server.close().closeAllConnections();
      rmSync(folder, { recursive: true });
    },
  };
}

/** A production build of one of the apps. The page has `show(settings)`, which mounts it, and `client`. */
export async function bundleApp(name) {
  const contents = `import { createClient } from "vitrine"; import { mount } from "./apps/${name}";
    window.client = createClient({ runtimeUrl: "/api/copilot" });
    window.show = (settings) => mount(document.getElementById("root"), { provider: { client }, ...settings });`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: fromRoot("") },
    bundle: true,
    splitting: true,
    minify: !process.env.PROFILE,
    format: "esm",
    jsx: "automatic",
    tsconfigRaw: {},
    define: { ngDevMode: "false", "process.env.NODE_ENV": '"production"' },
    write: false,
    outdir: "/",
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [path, text]));
}

/** Runs `work` with a fresh page of an app, on a fresh runtime. */
export async function withPage(files, options, work) {
  const [site, browser] = await Promise.all([serve(options, files), launch()]);
  try {
    const opened = await openPage(browser);
    await opened.page.goto(site.url);
    return await work({ ...opened, ...site });
  } finally {
    await browser.close();
    await site.close();
  }
}
