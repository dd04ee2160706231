import { expect, test, vi } from "vitest";
import { z } from "zod";
import { BuiltInAgent, defineTool } from "../agent/index.ts";
import * as e from "../protocol/fixtures/events.ts";
import { scriptedModel } from "../testing/index.ts";
import { stage } from "./fixtures/stage.ts";

const identifyUser = ({ headers }) => ({ id: headers.get("x-user") ?? "ann" });

/** A thread that waits for the approval of a refund of 100. */
async function asked(more = {}) {
  const execute = vi.fn(({ amount }) => `Refunded ${amount}`);
  const parameters = z.object({ amount: z.number().max(100) });
  const refund = defineTool({ name: "refund", description: "", parameters, needsApproval: true, execute, ...more });
  const model = scriptedModel(
    ({ toolResults: [done] }) => done?.result ?? { toolCalls: [{ name: "refund", args: { amount: 100 } }] },
  );
  const staged = await stage({ identifyUser, agents: { default: new BuiltInAgent({ model, tools: [refund] }) } });
  const { thread, client } = staged.tab();
  await thread.send("Refund");
  const record = async () => (await client.threads.export({ threadId: "t" })).approvals[0];
  return { ...staged, thread, execute, record, interrupt: thread.interrupts.get()[0] };
}

test("an approval is a record of what was asked, and of who decided and when", async () => {
  const { thread, execute, record, interrupt } = await asked();
  expect(await record()).toMatchObject({ status: "pending", tool: { name: "refund", arguments: '{"amount":100}' } });
  expect(execute).not.toHaveBeenCalled();
  await thread.resolve(interrupt.id, { approved: true });
  const { requestedAt, decidedAt, expiresAt, ...rest } = await record();
  expect([rest.status, rest.decidedBy, [expiresAt, requestedAt, decidedAt].sort()]).toEqual([
    "approved",
    "ann",
    [requestedAt, decidedAt, expiresAt],
  ]);
  expect(execute.mock.calls.map(([args]) => args)).toEqual([{ amount: 100 }]);
});

test("edited arguments that fail the schema use nothing up, and those that pass are run and told to the model", async () => {
  const { thread, execute, interrupt, post } = await asked();
  const resume = [
    { interruptId: interrupt.id, status: "resolved", payload: { approved: true, editedArgs: { amount: 999 } } },
  ];
  const refusal = await post("run", { messages: [], resume });
  expect([refusal.status, (await refusal.json()).message]).toEqual([400, expect.stringContaining("amount")]);
  await thread.resolve(interrupt.id, { approved: true, editedArgs: { amount: 40 } });
  expect(execute.mock.calls.map(([args]) => args)).toEqual([{ amount: 40 }]);
  expect(thread.messages.get().at(-1).content).toBe('The user changed the arguments to {"amount":40}\nRefunded 40');
});

test("a caller can neither rewrite the arguments nor give the result of a call that waits", async () => {
  const { thread, execute, interrupt, post } = await asked();
  const messages = JSON.parse(JSON.stringify(thread.messages.get()).replace(":100", ":7"));
  messages.push({ id: "x", role: "tool", toolCallId: interrupt.toolCallId, content: "Refunded 7" });
  const resume = [{ interruptId: interrupt.id, status: "resolved", payload: { approved: true } }];
  expect(await (await post("run", { messages, resume })).text()).not.toContain("Refunded 7");
  expect(execute.mock.calls.map(([args]) => args)).toEqual([{ amount: 100 }]);
});

test("an approval that has expired cannot be given", async () => {
  const { execute, interrupt, post, record } = await asked({ approvalTimeoutMs: 1 });
  await expect.poll(record).toMatchObject({ status: "expired" });
  const resume = [{ interruptId: interrupt.id, status: "resolved", payload: { approved: true } }];
  expect(await (await post("run", { messages: [], resume })).json()).toMatchObject({ code: "interrupt_expired" });
  expect(execute).not.toHaveBeenCalled();
});

test("of a yes in one tab and a no in another, one wins, and the other is told so and shows the winner", async () => {
  const { thread, execute, interrupt, tab, record } = await asked();
  const other = tab();
  await other.thread.ready;
  await thread.resolve(interrupt.id, { approved: false });
  await other.thread.resolve(interrupt.id, { approved: true });
  expect([other.errors.map(({ code }) => code), (await record()).status]).toEqual([["already_answered"], "denied"]);
  expect([other.thread.messages.get(), execute.mock.calls]).toEqual([thread.messages.get(), []]);
});

test("a foreign client's second answer to a frontend call is refused", async () => {
  const { post, reply, runs } = await stage({ identifyUser });
  const answer = (id) => post("run", { runId: id, messages: [{ id, role: "tool", toolCallId: "c", content: id }] });
  await Promise.all([post("run", {}).then((response) => response.text()), reply(e.call("c", "confirm"))]);
  await Promise.all([answer("yes").then((response) => response.text()), reply(e.text("m", "Done"))]);
  expect([(await (await answer("no")).json()).code, runs.length]).toEqual(["already_answered", 2]);
});

test("a message that an agent passes over, as it resumes from a checkpoint, is kept and gets a run of its own", async () => {
  const { tab, next, reply } = await stage();
  const { thread } = tab();
  await Promise.all([thread.send("Refund"), reply({ type: "CUSTOM", name: "on_interrupt", value: "Sure?" })]);
  const sent = thread.send("Never mind");
  const resumed = await next();
  expect(resumed.input.resume).toMatchObject([{ status: "cancelled" }]);
  resumed.finish(
    e.text("a", "No refund"),
    e.snapshot(resumed.input.messages[0], { id: "a", role: "assistant", content: "No refund" }),
  );
  const { messages, resume } = await reply(e.text("b", "Fine"));
  await sent;
  expect([e.brief(messages), resume]).toEqual([
    ["user: Refund", "assistant: No refund", "user: Never mind"],
    undefined,
  ]);
  const again = tab().thread;
  await again.ready;
  expect(e.brief(again.messages.get())).toEqual([...e.brief(messages), "assistant: Fine"]);
});
