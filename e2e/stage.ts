import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { test as base, expect } from "@playwright/test";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";
import { puppet } from "../src/server/fixtures/puppet.ts";

export * as e from "../src/protocol/fixtures/events.ts";
export { expect };

const html = (body) => `<!doctype html><html lang="en"><meta charset="utf-8"><title>Test</title>
<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,"><link rel="stylesheet" href="/styles.css">
<style>body { margin: 0 } main { display: flex; height: 85vh } main > * { flex: 1 }</style>
${body}`;

export async function listen(listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

export const test = base.extend({
  /** More options for the runtime, set with `test.use`. */
  runtimeOptions: [{}, { option: true }],

  /** The project's app on a real runtime, whose agent the test plays. Anything unexpected in the console fails the test. */
  async stage({ page, runtimeOptions }, use, testInfo) {
    const strings = puppet();
    const store = sqliteStore(testInfo.outputPath("threads.db"));
    const runtime = new CopilotRuntime({ agents: { default: strings.agent }, store, onError() {}, ...runtimeOptions });
    const requests = [];
    const site = await listen((req, res) => {
      const [path] = req.url.split("?");
      requests.push(path);
      if (path.startsWith("/api/")) return toNodeListener(stage.runtime)(req, res);
      if (path === "/")
        return res.writeHead(200, { "content-type": "text/html", ...stage.headers }).end(html(stage.body));
      const file = path === "/styles.css" ? "dist/styles.css" : `e2e/dist${path}`;
      const type = path.endsWith(".css") ? "text/css" : "text/javascript";
      res
        .writeHead(existsSync(file) ? 200 : 404, { "content-type": type })
        .end(existsSync(file) ? readFileSync(file) : "");
    });

    const complaints = [];
    page.on("pageerror", (error) => complaints.push(error.message));
    page.on("console", (message) => ["error", "warning"].includes(message.type()) && complaints.push(message.text()));

    const input = page.getByRole("textbox", { name: "Message" });
    const stage = {
      ...strings,
      runtime,
      requests,
      input,
      /** The content of the last generated UI. */
      frame: page.locator("iframe").last().contentFrame().locator("iframe").contentFrame(),
      url: site.url,
      /** More headers for the page. */
      headers: {},
      body: `<div id="root"></div><script type="module" src="/${testInfo.project.metadata.app ?? testInfo.project.name}.js"></script>`,
      /** What the console may say in this test. */
      tolerate: /$^/,
      open: (query = "") => page.goto(`${site.url}/?${query}`),
      /** Types a message, and returns the run that it starts. */
      async say(words, box = input) {
        await box.fill(words);
        await box.press("Enter");
        return strings.next();
      },
      idle: () => expect(page.getByRole("button", { name: "Send", exact: true })).toBeVisible(),
      probe: () => page.evaluate(() => window.probe),
    };
    await use(stage);

    await page.close();
    await runtime.close({ drainMs: 0 });
    site.close();
    expect(complaints.filter((text) => !stage.tolerate.test(text))).toEqual([]);
  },
});
