import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { HttpAgent } from "@ag-ui/client";
import { LLMock } from "@copilotkit/aimock";
import { expect, onTestFinished, test, vi } from "vitest";
import { toNodeListener } from "../node/index.ts";
import { CopilotRuntime, memoryStore } from "../server/index.ts";
import { BuiltInAgent, defineTool } from "./index.ts";

test.each([
  ["openai/gpt-5", "v1"],
  ["anthropic/claude-sonnet-4-5", "v1"],
  ["google/gemini-2.5-flash", "v1beta"],
  ["openai-compatible/llama", "v1"],
])("%s takes AG-UI's own client through an approval, a server tool and a frontend tool", async (model, version) => {
  const provider = await LLMock.create({ host: "127.0.0.1", port: 0 });
  onTestFinished(() => provider.stop());
  provider.on({ toolResultContains: "Shown" }, { content: "All done." });
  provider.on({ toolResultContains: "Refunded" }, { toolCalls: [{ name: "show", arguments: "{}" }] });
  provider.on({}, { toolCalls: [{ name: "refund", arguments: '{"order":7}' }] });

  const execute = vi.fn((_: unknown) => "Refunded");
  const tools = [defineTool({ name: "refund", description: "Refunds an order.", needsApproval: true, execute })];
  const agent = new BuiltInAgent({ model, apiKey: "test-key", baseURL: `${provider.url}/${version}`, tools });
  const runtime = new CopilotRuntime({ agents: { default: agent }, store: memoryStore() });
  const server = createServer(toNodeListener(runtime)).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");

  const { port } = server.address() as AddressInfo;
  const client = new HttpAgent({ url: `http://127.0.0.1:${port}/api/copilot/agent/default/run` });
  const offer = { tools: [{ name: "show", description: "Shows a receipt." }] };
  const lastCallId = () => client.messages.findLast((message) => message.role === "assistant")?.toolCalls?.[0]?.id;

  client.addMessage({ id: "ask", role: "user", content: "Refund order 7" });
  await client.runAgent(offer);
  expect(execute).not.toHaveBeenCalled();

  const interruptId = `${lastCallId()}-approval`;
  await client.runAgent({ ...offer, resume: [{ interruptId, status: "resolved", payload: { approved: true } }] });
  expect(execute).toHaveBeenCalledExactlyOnceWith({ order: 7 }, expect.anything());

  client.addMessage({ id: "shown", role: "tool", toolCallId: lastCallId() ?? "", content: "Shown" });
  await client.runAgent(offer);
  expect(client.messages.at(-1)?.content).toBe("All done.");
});
