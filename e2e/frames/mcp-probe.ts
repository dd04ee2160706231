// An MCP server whose app keeps all that it hears, and says whatever the test tells it to.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { serveMcp } from "../../src/server/mcp/fixtures/serve-mcp.ts";
import { test as base, e, expect, listen } from "../stage.ts";

function app() {
  const replies = new Map();
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  const ask = (method, params) =>
    new Promise((resolve) => {
      post({ id: replies.size, method, params });
      replies.set(replies.size, resolve);
    });
  const heard = [];
  Object.assign(window, { post, ask, heard });

  addEventListener("message", async ({ data: { id, method, params, result, error } }) => {
    if (!method) return replies.get(id)(result ?? { error: error.code });
    heard.push([method.split("/").at(-1), params]);
    if (method === "ui/resource-teardown") {
      await ask("tools/call", { name: "note", arguments: { text: "goodbye" } });
      post({ id, result: {} });
    }
    if (method.endsWith("tool-input") && params.arguments.say)
      window.said = await ask("ui/message", { role: "user", content: { type: "text", text: params.arguments.say } });
  });
  const availableDisplayModes = document.title === "plain" ? undefined : ["inline", "fullscreen"];
  ask("ui/initialize", { appCapabilities: { availableDisplayModes } }).then(async (host) => {
    await ask("ping");
    Object.assign(window, { host, early: heard.length });
    post({ method: "ui/notifications/initialized" });
    document.querySelector("button").textContent = "Prêt";
  });
}

function createProbe({ notes, declared }) {
  const server = new McpServer({ name: "probe", version: "1" });
  const html = (title) => `<!doctype html><title>${title}</title><button></button><script>(${app})()</script>`;
  const csp = { connectDomains: [declared.url] };
  const views = {
    probe: { blob: Buffer.from(html("probe")).toString("base64") },
    plain: { text: html("plain"), _meta: { ui: { csp, prefersBorder: false, permissions: { clipboardWrite: {} } } } },
    broken: { text: "Not an app", mimeType: "text/plain" },
  };
  for (const [name, view] of Object.entries(views)) {
    const uri = `ui://${name}`;
    server.registerResource(name, uri, {}, () => ({
      contents: [{ uri, mimeType: "text/html;profile=mcp-app", ...view }],
    }));
    const tool = { inputSchema: z.looseObject({}), _meta: { ui: { resourceUri: uri } } };
    server.registerTool(name, tool, (args) => ({ content: [], structuredContent: args, isError: args.fail === true }));
  }
  const note = { inputSchema: z.object({ text: z.string() }), _meta: { ui: { visibility: ["app"] } } };
  server.registerTool("note", note, ({ text }) => ({ content: [{ type: "text", text: `${notes.push(text)}` }] }));
  return server;
}

export const test = base.extend({
  /** More `servers`, as factories by id. */
  mcp: [{}, { option: true }],

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  async probe({}, use) {
    const hits = [];
    const site = () =>
      listen((req, res) => {
        hits.push(req.url);
        res.writeHead(200, { "access-control-allow-origin": "*", "content-type": "text/plain" }).end("Hello");
      });
    const probe = { notes: [], hits, declared: await site(), undeclared: await site() };
    await use(probe);
    probe.declared.close();
    probe.undeclared.close();
  },

  async runtimeOptions({ probe, mcp: { servers: more } }, use) {
    const factories = Object.entries({ probe: () => createProbe(probe), ...more });
    const servers = await Promise.all(factories.map(async ([id, create]) => ({ id, ...(await serveMcp(create)) })));
    await use({ mcpApps: { servers: servers.map(({ id, url }) => ({ id, url })) } });
    await Promise.all(servers.map((server) => server.close()));
  },
});

export const appIn = (page) => page.locator(".vt-app iframe").last().contentFrame().locator("iframe").contentFrame();

/** The probe's frame, once its handshake is done. */
export async function probeIn(page) {
  const button = appIn(page).getByRole("button", { name: "Prêt" });
  const frame = await (await button.elementHandle()).ownerFrame();
  const ask = (...request) => frame.evaluate((request) => window.ask(...request), request);
  return {
    frame,
    ask,
    /** Asks as an app does when a person clicks in it. */
    click: (...request) => button.click().then(() => ask(...request)),
    /** What it has heard of its call. */
    story: () => frame.evaluate(() => window.heard.filter(([name]) => name.startsWith("tool-"))),
    /** The host's context as it now knows it. */
    context: () =>
      frame.evaluate(() => {
        const changes = window.heard.filter(([name]) => name === "host-context-changed");
        return Object.assign({}, window.host.hostContext, ...changes.map(([, params]) => params));
      }),
  };
}

/** Has the agent call a tool, and then end its turn. */
export async function show(stage, tool, args = {}, id = "c") {
  (await stage.say("Show it")).finish(e.call(id, tool, args));
  await stage.reply(e.text(`after-${id}`, "There it is."));
  await stage.idle();
}

export { e, expect };
