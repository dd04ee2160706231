import { expect, test } from "vitest";
import { z } from "zod";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "../server/fixtures/stage.ts";
import { faults, fixtureStore, replayAgent, scriptedAgent } from "./index.ts";

const ADDING = [{ reasoning: "Sum", text: "Adding", toolCalls: [{ name: "add", args: { a: 1 } }] }, "It is 2", "Bye"];

async function app(agent, options = {}, add = ({ a }) => a + 1) {
  const tab = (await stage({ agents: { default: agent }, ...options })).tab();
  tab.client.addTool({ name: "add", parameters: z.object({ a: z.number() }), handler: add });
  return { ...tab, said: () => e.brief(tab.thread.messages.get()) };
}

test("a scripted agent plays replies and events, and says when it has run out", async () => {
  const { thread, said } = await app(
    scriptedAgent([...ADDING.slice(0, 2), [e.stateSnapshot({ n: 1 })], { error: new Error("No") }]),
  );
  await thread.send("Add");
  expect(said()).toEqual(["user: Add", "reasoning: Sum", "assistant: Adding add()", "tool: 2", "assistant: It is 2"]);
  await thread.send("State");
  expect(thread.state.get()).toEqual({ n: 1 });
  await thread.send("Fail");
  expect(thread.error.get().message).toBe("No");
  await thread.retry();
  expect(thread.error.get().message).toContain("no reply for call 5");
});

test("a fixture's replies are given again, and the app's tools run", async () => {
  const first = await app(scriptedAgent(ADDING));
  await first.thread.send("Add");
  await first.thread.send("Thanks");
  const fixture = { vitrineFixture: 1, messages: first.thread.messages.get(), state: {}, standing: {} };
  const { thread, said } = await app(replayAgent(fixture), {}, () => "new");
  await thread.send("Add");
  await thread.send("Thanks");
  expect(said()).toEqual(first.said().with(3, "tool: new"));
  await thread.send("More");
  expect(thread.error.get().message).toContain("no turn 3");
  expect(() => fixtureStore(JSON.stringify(fixture))).toThrow("parse it as JSON");
});

test("a cut stream fails, and a retry recovers", async () => {
  const { thread, said } = await app(
    scriptedAgent(() => "A long enough answer"),
    { middleware: [faults({ cutAfter: 3, runs: 1 })] },
  );
  await thread.send("Hi");
  expect([thread.error.get().code, said().at(-1)]).toEqual(["stream_truncated", "assistant: A long e"]);
  await thread.retry();
  expect(said().at(-1)).toBe("assistant: A long enough answer");
});

test("bad arguments never reach a handler", async () => {
  const agent = scriptedAgent(ADDING);
  const { thread } = await app(agent, { middleware: [faults({ badArguments: true })] }, () => "ran");
  await thread.send("Add");
  expect(agent.inputs[1].messages.at(-1).error).toMatch(/JSON/);
});

test("a slow stream can be stopped", async () => {
  const { thread, said } = await app(scriptedAgent(["Never"]), { middleware: [faults({ delayMs: 60_000 })] });
  const sent = thread.send("Hi");
  await new Promise((resolve) => setTimeout(resolve, 200));
  thread.stop();
  await sent;
  expect([thread.status.get(), said()]).toEqual(["idle", ["user: Hi"]]);
});
