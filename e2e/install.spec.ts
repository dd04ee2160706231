import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { expect } from "@playwright/test";
import { build } from "esbuild";
import { writeLegacyStore } from "../src/stores/fixtures/legacy-store.ts";
import { mockModel } from "./model.ts";
import { run, test } from "./outside.ts";
import { startProgram, startServer } from "./processes.mjs";

const megabytes = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((file) => statSync(join(folder, file)))
    .reduce((sum, stats) => sum + (stats.isFile() ? stats.size : 0), 0) / 1e6;

for (const [source, react] of [
  ["tarball", "19"],
  ["gitUrl", "18"],
]) {
  test(`installed from a ${source} with no lockfile, it streams a reply into React ${react}`, async ({
    outside,
    page,
  }) => {
    test.setTimeout(600_000);
    const { app } = outside;
    const install = (...packages) => run(app, "npm", "install", "--no-package-lock", ...packages);
    cpSync("e2e/consumer", app, { recursive: true });
    writeFileSync(join(app, "package.json"), "{}");
    install(outside[source]());

    const size = megabytes(join(app, "node_modules"));
    console.log(`Installed from a ${source}: ${size.toFixed(1)} MB`);
    expect(size).toBeLessThanOrEqual(20);
    expect(["react", "ai", "zod"].filter((peer) => existsSync(join(app, "node_modules", peer)))).toEqual([]);

    const server = await startServer("server.mjs", { cwd: app });
    try {
      expect(run(app, "node", "headless.mjs", server.url)).toMatch(/^## Tides.*const end = true;\n```$/s);
      expect(existsSync(join(app, ".vitrine/.env.threads.sqlite"))).toBe(true);

      install(`react@${react}`, `react-dom@${react}`);
      const bundle = {
        entryPoints: ["page.jsx"],
        outdir: "public",
        bundle: true,
        splitting: true,
        format: "esm",
        jsx: "automatic",
      };
      expect((await build({ ...bundle, absWorkingDir: app })).warnings).toEqual([]);
      await page.goto(server.url);
      await page.fill("textarea", "Hello");
      await page.press("textarea", "Enter");
      const blocks = page.locator(".vt-assistant").locator("h2, strong, td, pre");
      await expect(blocks).toHaveText(["Tides", "nine", "nine", "nine", "1", "const end = true;"]);
    } finally {
      await server.stop();
    }
  });
}

test("a server that esbuild has bundled as ESM stores a thread, with no node_modules", async ({ outside }) => {
  test.setTimeout(300_000);
  const { app } = outside;
  cpSync("e2e/consumer", app, { recursive: true });
  writeFileSync(join(app, "package.json"), "{}");
  run(app, "npm", "install", "--no-package-lock", outside.tarball());
  const { warnings } = await build({
    absWorkingDir: app,
    entryPoints: ["server.mjs", "headless.mjs"],
    outdir: "bundle",
    outExtension: { ".js": ".mjs" },
    bundle: true,
    format: "esm",
    platform: "node",
  });
  expect(warnings).toEqual([]);
  rmSync(join(app, "node_modules"), { recursive: true });

  const server = await startServer("bundle/server.mjs", { cwd: app });
  try {
    expect(run(app, "node", "bundle/headless.mjs", server.url)).toContain("## Tides");
  } finally {
    await server.stop();
  }
  const database = new DatabaseSync(join(app, ".vitrine/.env.threads.sqlite"));
  const messages = database.prepare("SELECT json ->> 'content' AS content FROM messages ORDER BY position").all();
  database.close();
  expect(messages.map(({ content }) => content)).toEqual(["Hello", expect.stringContaining("## Tides")]);
});

/** Requests each file in `.vitrine/` in each form that Vite understands, and lists the URLs that return a database. */
async function listServedStoreUrls(app, origin) {
  const names = readdirSync(join(app, ".vitrine"));
  const queries = ["", "?raw", "?import", "?import&raw", "?import&inline", "?import&url&inline", "?raw??", "?.svg?raw"];
  const servedUrls = [];
  for (const prefix of ["", `/@fs${app}`, `/@id/${app}`])
    for (const name of names)
      for (const query of queries) {
        const url = `${origin}${prefix}/.vitrine/${name}${query}`;
        const body = await (await fetch(url)).text();
        const [, base64 = ""] = /"data:[^,]*;base64,([^"]*)/.exec(body) ?? [];
        if (/CREATE TABLE|Weather|In the log/.test(body + Buffer.from(base64, "base64"))) servedUrls.push(url);
      }
  return servedUrls;
}

test("the README's first steps make a working app, whose store is neither served nor committed", async ({
  outside,
  page,
}) => {
  test.setTimeout(300_000);
  const { app } = outside;
  const readme = readFileSync("README.md", "utf8");
  const [, packages] = /^npm install git\S+ (.*)/m.exec(readme);
  mkdirSync(app);
  run(app, "npm", "init", "-y");
  run(app, "npm", "install", outside.tarball(), ...packages.split(" "));
  for (const [, text, name] of readme.matchAll(/^```\w+\n((?:\/\/|<!--) (\S+).*?)^```/gms))
    writeFileSync(join(app, name), text);

  writeLegacyStore(app);

  const model = await mockModel();
  const command = [join(app, "node_modules/.bin/vite"), "--host", "127.0.0.1", "--port", "0"];
  const server = await startProgram(command, { cwd: app, env: { ...process.env, ...model.env } });
  try {
    await page.goto(server.url);
    await page.fill("textarea", "Weather");
    let loadCount = 0;
    page.on("load", () => loadCount++);
    await page.press("textarea", "Enter");
    await expect(page.locator(".vt-assistant strong")).toHaveText("shown", { timeout: 30_000 });
    // Vite logs each request that it denies.
    server.child.stderr.unpipe().resume();
    expect(await listServedStoreUrls(app, server.url)).toEqual([]);
    // Vite watches the project's files, and writes to the store must not make it reload the page.
    expect(loadCount).toBe(0);
    await page.reload();
    await expect(page.getByRole("heading")).toHaveText("Oslo: 4°");

    run(app, "git", "init");
    expect(run(app, "git", "status", "--porcelain", "--", ".vitrine")).toBe("");
  } finally {
    await Promise.all([server.stop("SIGKILL"), model.stop()]);
  }
});
