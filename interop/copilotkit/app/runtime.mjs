// CopilotKit's own runtime, in front of an AG-UI agent and an MCP server that the test plays.
import { createServer } from "node:http";
import { HttpAgent } from "@ag-ui/client";
import { CopilotRuntime } from "@copilotkit/runtime/v2";
import { createCopilotNodeListener } from "@copilotkit/runtime/v2/node";

const runtime = new CopilotRuntime({
  agents: { default: new HttpAgent({ url: process.env.AGENT_URL }) },
  threads: { access: "open" },
  a2ui: {},
  openGenerativeUI: true,
  mcpApps: { servers: [{ type: "http", serverId: "clock", url: process.env.MCP_URL }] },
});
const listeners = {
  routes: createCopilotNodeListener({ runtime, basePath: "/routes", cors: true }),
  single: createCopilotNodeListener({ runtime, basePath: "/single", cors: true, mode: "single-route" }),
};
const server = createServer((req, res) => listeners[req.url.split("/")[1]](req, res));
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
