// An MCP App of our own, served over stdio. Its tool only reads, so the model may edit its view.
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";
import { TICKETS } from "./data.ts";

const uri = "ui://queue";
const text = `<!doctype html><style>
html{color-scheme:light dark}body{margin:0;padding:14px 16px;font:14px/1.5 Inter,system-ui,sans-serif}h3{margin:0 0 6px;font-size:15px}
p{display:grid;grid-template-columns:130px 1fr 16px;align-items:center;gap:10px;margin:4px 0}progress{width:100%;accent-color:#4f6bff}
</style><h3></h3><div></div><script>
const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
addEventListener("message", ({ data: { id, method, params } }) => {
  if (id === 0) post({ method: "ui/notifications/initialized" });
  if (method === "ui/resource-teardown") post({ id, result: {} });
  if (method !== "ui/notifications/tool-result") return;
  const { by, counts } = params.structuredContent;
  document.querySelector("h3").textContent = "Open tickets by " + by;
  document.querySelector("div").replaceChildren(...Object.entries(counts).map(([name, value]) =>
    make("p", {}, name, make("progress", { max: 3, value, ariaLabel: name }), String(value))));
  post({ method: "ui/notifications/size-changed", params: { height: document.body.offsetHeight } });
});
post({ id: 0, method: "ui/initialize", params: { appInfo: { name: "Queue", version: "1" }, appCapabilities: {} } });
</script>`;

const server = new McpServer({ name: "queue", version: "1.0.0" });
server.registerResource("queue", uri, {}, () => ({ contents: [{ uri, mimeType: "text/html;profile=mcp-app", text }] }));
server.registerTool(
  "countTickets",
  {
    description: "Shows how many tickets are open, in groups.",
    inputSchema: z.object({ by: z.enum(["priority", "account"]) }),
    annotations: { readOnlyHint: true },
    _meta: { ui: { resourceUri: uri } },
  },
  ({ by }) => {
    const counts: Record<string, number> = {};
    for (const ticket of TICKETS) counts[ticket[by]] = (counts[ticket[by]] ?? 0) + 1;
    return { content: [{ type: "text", text: JSON.stringify(counts) }], structuredContent: { by, counts } };
  },
);
await server.connect(new StdioServerTransport());
