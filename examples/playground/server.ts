import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";
import { agent, modelName } from "./agent.ts";
import { researcher } from "./researcher.ts";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

const folder = new URL("public/", import.meta.url);
const files = new Map(readdirSync(folder).map((name) => [`/${name}`, readFileSync(new URL(name, folder))]));
const servers = ["budget", "queue"].map((id) => ({
  id,
  command: process.execPath,
  args: [fileURLToPath(new URL(`${id}-server.js`, import.meta.url))],
}));
const copilot = toNodeListener(
  new CopilotRuntime({
    agents: { default: agent, researcher },
    onFeedback: ({ rating, message }) => console.log(`Feedback on ${message.id}: ${rating}`),
    a2ui: true,
    openGenerativeUI: true,
    mcpApps: { servers },
  }),
);

const server = createServer((req, res) => {
  const [path = "/"] = (req.url ?? "/").split("?");
  if (path.startsWith("/api/copilot/")) return copilot(req, res);
  if (path === "/api/model")
    return res.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ modelName }));
  const name = path === "/" ? "/index.html" : path;
  const file = files.get(name);
  res.writeHead(file ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(file);
});

server.listen(Number(process.env.PORT ?? 3000), "127.0.0.1", () => {
  const { port } = server.address() as AddressInfo;
  console.log(`The playground is at http://127.0.0.1:${port}, with ${modelName ?? "a scripted model"}.`);
});
