// Three weather cards in each kind of generative UI, and the edit that makes Shanghai's red.
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import { e } from "./stage.ts";
import { column } from "./surfaces.ts";

export const CITIES = ["Beijing", "Shanghai", "Guangzhou"];
const cities = CITIES.map((name) => ({ name }));

function app() {
  const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
  addEventListener("message", ({ data: { id, method, params } }) => {
    if (id === 0) post({ method: "ui/notifications/initialized" });
    if (method !== "ui/notifications/tool-result") return;
    for (const [i, { name, color = "" }] of params.structuredContent.cities.entries()) {
      const card = document.querySelectorAll("p")[i];
      card.textContent = name;
      card.style = `color: ${color}`;
    }
  });
  post({ id: 0, method: "ui/initialize", params: {} });
}

/** An MCP server with one view, whose tools differ in whether they may be called again. It lists their calls in `calls`. */
export function weatherServer(calls = []) {
  const server = new McpServer({ name: "weather", version: "1" });
  const [uri, text] = ["ui://weather", `<p></p><p></p><p></p><input aria-label="Note"><script>(${app})()</script>`];
  server.registerResource("weather", uri, {}, () => ({
    contents: [{ uri, mimeType: "text/html;profile=mcp-app", text }],
  }));
  const inputSchema = z.object({ cities: z.array(z.object({ name: z.string(), color: z.string().optional() })) });
  for (const [name, readOnlyHint] of Object.entries({ weather: true, subscribe: false })) {
    const _meta = { ui: { resourceUri: uri, visibility: ["model"] } };
    server.registerTool(name, { inputSchema, annotations: { readOnlyHint }, _meta }, (args) => {
      calls.push(name);
      return { content: [{ type: "text", text: "Mild." }], structuredContent: args };
    });
  }
  return server;
}

const inFrame = (page) => page.locator("iframe").contentFrame().locator("iframe").contentFrame();
const setColor = { id: "ui-1", set: [{ path: "/cities/1/color", value: "red" }] };

export const WEATHER = {
  "the developer's components": {
    show: CITIES.flatMap((title, i) => e.call(`c${i}`, "card", { title, tags: [] })),
    edit: { id: "ui-2", set: [{ path: "/color", value: "red" }] },
    scope: (page) => page.locator(".vt-messages"),
    cards: '[data-testid="card"] p',
  },
  A2UI: {
    show: e.call("c", "render_a2ui", {
      surfaceId: "weather",
      components: [
        column("list", "note"),
        { id: "list", component: "List", children: { componentId: "city", path: "/cities" } },
        { id: "city", component: "Text", text: { path: "name" }, color: { path: "color" } },
        { id: "note", component: "TextField", label: "Note", value: { path: "/note" } },
      ],
      data: { cities, note: "" },
    }),
    edit: setColor,
    scope: (page) => page.locator(".vt-messages"),
    cards: ".vt-a2-text",
  },
  "sandboxed HTML": {
    show: e.call("c", "generateSandboxedUi", {
      html: `${CITIES.map((name) => `<p>${name}</p>`).join("")}<input aria-label="Note">`,
    }),
    edit: { id: "ui-1", replace: [{ in: "html", find: "<p>Shanghai", with: '<p style="color:red">Shanghai' }] },
    scope: inFrame,
    cards: "p",
  },
  "an MCP App": { show: e.call("c", "weather", { cities }), edit: setColor, scope: inFrame, cards: "p" },
};
