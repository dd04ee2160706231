// One instance of a runtime, as a process. Its model is scripted, and each run of its tool is a line in EFFECTS.
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { BuiltInAgent, defineTool } from "vitrine/agent";
import { toNodeListener } from "vitrine/node";
import { postgresStore } from "vitrine/postgres";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";
import { scriptedModel } from "vitrine/testing";

const { STORE, PORT = "0", EFFECTS, LEASE_MS, UPSTREAM } = process.env;

const execute = (_, { toolCallId }) => {
  appendFileSync(EFFECTS, `${toolCallId}\n`);
  return "Done";
};
const tools = [
  defineTool({ name: "pay", description: "Needs approval", needsApproval: true, execute }),
  defineTool({ name: "note", description: "Needs none", execute }),
  defineTool({ name: "wait", description: "Is silent for 5 s", execute: () => setTimeout(5000, "Done") }),
];

/** A message is a tool's name, or how many words to say. */
const model = scriptedModel(
  ({ userText, toolResults }) => {
    if (!Number(userText) && !toolResults.length) return { toolCalls: [{ name: userText, args: {} }] };
    return Array.from({ length: Number(userText) || 5 }, (_, i) => `w${i} `).join("");
  },
  { delayMs: 50, chunkSize: 4 },
);

const runtime = new CopilotRuntime({
  agents: {
    default: new BuiltInAgent({ model, tools }),
    ...(UPSTREAM && { remote: { url: UPSTREAM, headers: { authorization: "Bearer runtime" } } }),
  },
  store: STORE.startsWith("postgres:") ? postgresStore(STORE) : sqliteStore(STORE),
  identifyUser: ({ headers }) => ({ id: headers.get("x-user") ?? "ann" }),
  leaseMs: LEASE_MS && Number(LEASE_MS),
  logger() {},
});

const server = createServer(toNodeListener(runtime)).listen(Number(PORT), "127.0.0.1", () =>
  console.log(`http://127.0.0.1:${server.address().port}`),
);
process.on("SIGTERM", () => runtime.close().then(() => server.close(() => process.exit()).closeIdleConnections()));
