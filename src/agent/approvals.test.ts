import { expect, test } from "vitest";
import type { RunInput, ToolCall } from "../protocol/types.ts";
import type { AgentContext } from "../server/agent.ts";
import { Approvals } from "./approvals.ts";

const pay = (args: string, id = "c"): ToolCall => ({
  id,
  type: "function",
  function: { name: "pay", arguments: args },
});
const resume = [{ interruptId: "c-approval", status: "resolved", payload: { approved: true } } as const];
const input: RunInput = { threadId: "t", runId: "r", messages: [], tools: [], context: [], resume };
const stateless = { stored: false } as AgentContext;

test("a stored thread's approval holds in any process", () => {
  expect(new Approvals().judge(pay("{}"), input, { stored: true } as AgentContext).refusal).toBeUndefined();
});

test("a caller with its own history can approve only what it was asked, and only once", () => {
  const approvals = new Approvals();
  const call = pay('{"n":5}');
  expect(approvals.judge(call, input, stateless).refusal).toMatch(/not waiting/);
  approvals.request(call, { name: "pay" }, input, stateless);
  expect(approvals.judge(pay('{"n":500}'), input, stateless).refusal).toMatch(/not waiting/);
  expect(approvals.judge(call, input, stateless).refusal).toBeUndefined();
  expect(approvals.judge(call, input, stateless).refusal).toMatch(/not waiting/);
});

test("requests that nobody answers are forgotten in the end", () => {
  const approvals = new Approvals();
  approvals.request(pay("{}"), { name: "pay" }, input, stateless);
  for (let i = 0; i < 1000; i++) approvals.request(pay("{}", `other-${i}`), { name: "pay" }, input, stateless);
  expect(approvals.judge(pay("{}"), input, stateless).refusal).toMatch(/not waiting/);
});
