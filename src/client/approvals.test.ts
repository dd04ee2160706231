import { describe, expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "../server/fixtures/stage.ts";

const KINDS = {
  "calls that wait for a person": {
    ask: (run) => run.finish(e.call("a", "confirm", {}, "m"), e.call("b", "confirm", {}, "m")),
    answer: (thread, id, value) => thread.respond(id, value),
    heard: ({ messages }) =>
      Object.fromEntries(
        messages.filter(({ role }) => role === "tool").map((m) => [m.toolCallId, m.error ? "declined" : m.content]),
      ),
  },
  interrupts: {
    ask: (run) => run.end(e.interrupted({ id: "a", reason: "confirm" }, { id: "b", reason: "confirm" })),
    answer: (thread, id, value) => thread.resolve(id, value),
    heard: ({ resume }) =>
      Object.fromEntries(
        resume.map((entry) => [entry.interruptId, entry.status === "cancelled" ? "declined" : entry.payload]),
      ),
  },
};

describe.for(Object.entries(KINDS))("two %s", ([, { ask, answer, heard }]) => {
  async function asked() {
    const runtime = await stage();
    const open = async () => {
      const tab = runtime.tab();
      tab.client.addTool({ name: "confirm" });
      await tab.thread.ready;
      return tab;
    };
    const tab = await open();
    await Promise.all([runtime.next().then(ask), tab.thread.send("Go")]);
    expect(tab.thread.status.get()).toBe("waiting");
    return { ...runtime, ...tab, open };
  }

  test("are answered once each, in any order, with one follow-up", async () => {
    const { thread, reply, runs } = await asked();
    await Promise.all([answer(thread, "b", "no"), answer(thread, "b", "yes")]);
    expect([thread.status.get(), runs.length]).toEqual(["waiting", 1]);
    const [input] = await Promise.all([reply(), answer(thread, "a", "yes"), answer(thread, "a", "no")]);
    expect([heard(input), thread.status.get(), runs.length]).toEqual([{ a: "yes", b: "no" }, "idle", 2]);
  });

  test("keep a given answer across a reload", async () => {
    const { thread, reply, open } = await asked();
    await answer(thread, "b", "no");
    const reloaded = (await open()).thread;
    expect(reloaded.status.get()).toBe("waiting");
    const [input] = await Promise.all([reply(), answer(reloaded, "a", "yes")]);
    expect(heard(input)).toEqual({ a: "yes", b: "no" });
  });

  test("are declined by typing on, and the message shows at once", async () => {
    const { thread, reply } = await asked();
    await answer(thread, "a", "yes");
    const sending = thread.send("Never mind");
    expect(thread.messages.get().at(-1).content).toBe("Never mind");
    const [input] = await Promise.all([reply(), sending]);
    expect([heard(input), input.messages.at(-1).content]).toEqual([{ a: "yes", b: "declined" }, "Never mind"]);
  });

  test("are not approved by Stop", async () => {
    const { thread, reply, runs } = await asked();
    thread.stop();
    await expect.poll(() => thread.status.get()).toBe("idle");
    await answer(thread, "a", "yes");
    expect(runs).toHaveLength(1);
    const [input] = await Promise.all([reply(), thread.send("Next")]);
    expect(heard(input)).toEqual({ a: "declined", b: "declined" });
  });

  test("take the first answer from two tabs, and the other tab is told", async () => {
    const { thread, reply, runs, open } = await asked();
    await answer(thread, "a", "yes");
    const other = await open();
    await Promise.all([reply(e.text("done", "Done")), answer(thread, "b", "yes")]);
    await answer(other.thread, "b", "no");
    expect([other.errors.map(({ code }) => code), runs.length]).toEqual([["already_answered"], 2]);
    expect(other.thread.messages.get()).toEqual(thread.messages.get());
  });

  test("keep their answers for a retry when the follow-up fails to start", async () => {
    const { thread, next, reply } = await asked();
    await answer(thread, "a", "yes");
    await Promise.all([next().then((run) => run.fail(new Error("down"))), answer(thread, "b", "no")]);
    const [input] = await Promise.all([reply(), thread.retry()]);
    expect(heard(input)).toEqual({ a: "yes", b: "no" });
  });
});

test("an expired interrupt can only be cancelled", async () => {
  const runtime = await stage();
  const { thread } = runtime.tab();
  const expired = e.interrupted({ id: "a", reason: "confirm", expiresAt: "2020-01-01T00:00:00Z" });
  await Promise.all([runtime.next().then((run) => run.end(expired)), thread.send("Go")]);
  await thread.resolve("a", { approved: true });
  expect([thread.error.get().code, runtime.runs.length]).toEqual(["interrupt_expired", 1]);
  const [input] = await Promise.all([runtime.reply(), thread.cancel("a")]);
  expect(input.resume).toEqual([{ interruptId: "a", status: "cancelled" }]);
});

test("an interrupted call is left for the agent to answer", async () => {
  const runtime = await stage();
  const { thread } = runtime.tab();
  const ask = (run) => run.end(e.call("c", "refund"), e.interrupted({ id: "i", reason: "confirm", toolCallId: "c" }));
  await Promise.all([runtime.next().then(ask), thread.send("Go")]);
  const [input] = await Promise.all([
    runtime.reply(e.result("c", "Refunded")),
    thread.resolve("i", { approved: true }),
  ]);
  expect(e.brief(input.messages)).toEqual(["user: Go", "assistant: refund()"]);
  expect([thread.messages.get().at(-1).content, thread.interrupts.get()]).toEqual(["Refunded", []]);
});
