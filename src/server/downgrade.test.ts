import { HttpAgent } from "ag-ui-client-0";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "./fixtures/stage.ts";

test("@ag-ui/client 0.0.57 reads subagents, result parts, attachments, pending calls and a stop, live and stored", async () => {
  const { runtimeUrl, next, post } = await stage({ identifyUser: () => ({ id: "ann" }) });
  const old = (route) => new HttpAgent({ url: `${runtimeUrl}/agent/default/${route}`, threadId: "t" });
  const agent = old("run");
  const image = { type: "image", source: { type: "data", value: "AAAA", mimeType: "image/png" } };
  agent.addMessage({ id: "u", role: "user", content: [image] });
  let running = agent.runAgent();
  (await next()).end(
    { type: "SUBAGENT_STARTED", subagentRunId: "s", name: "Helper" },
    { type: "SUBAGENT_FINISHED", subagentRunId: "s" },
    e.call("a", "look"),
    e.result("a", [{ type: "text", text: "Seen" }, image]),
    e.call("b", "ask"),
    { ...e.finished, outcome: { type: "success", pendingToolCallIds: ["b"] } },
  );
  await running;
  agent.addMessage({ id: "r", role: "tool", toolCallId: "b", content: "Yes" });
  running = agent.runAgent();
  (await next()).emit(e.textStart("m"), e.textDelta("m", "Half"));
  await expect.poll(() => agent.messages.at(-1).content).toBe("Half");
  await post("stop/t", "{}");
  await running;

  const later = old("connect");
  await later.runAgent();
  for (const { messages } of [agent, later])
    expect(e.brief(messages.slice(1))).toEqual([
      "assistant: look()",
      expect.stringContaining("tool: Seen"),
      "assistant: ask()",
      "tool: Yes",
      "assistant: Half",
    ]);
});
