import { openai } from "@ai-sdk/openai";
import react from "@vitejs/plugin-react";
import { BuiltInAgent } from "vitrine/agent";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";

const agents = { default: new BuiltInAgent({ model: openai.chat("gpt-4o") }) };
const runtime = new CopilotRuntime({ agents, a2ui: true, openGenerativeUI: true });
const mount = ({ middlewares }) => void middlewares.use("/api/copilot", toNodeListener(runtime));

export default { plugins: [react(), { name: "runtime", configureServer: mount, configurePreviewServer: mount }] };
