import { expect, test, vi } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { eventsOf, stage } from "./fixtures/stage.ts";

const user = { id: "ann" };
const signedIn = { identifyUser: () => user };
const soon = { timeout: 5000 };
const names = ({ threads }) => threads.map(({ name }) => name);
const exchanges = (count) =>
  Array.from({ length: count }, (_, i) => [
    e.user(`u${i}`),
    { id: `a${i}`, role: "assistant", content: `a${i}` },
  ]).flat();

test("threads are named by their first words, and can be listed, found, renamed and archived", async () => {
  const { tab, reply } = await stage();
  const { client } = tab();
  for (const [threadId, words] of Object.entries({ a: " Plan\na  trip ", b: "👩‍👩‍👧".repeat(99), c: "Tax" }))
    await Promise.all([client.thread({ threadId }).send(words), reply()]);
  const first = await client.threads.list({ limit: 2 });
  expect(names(first)).toEqual(["Tax", `${"👩‍👩‍👧".repeat(7)}…`]);
  expect(await client.threads.list({ cursor: first.nextCursor })).toMatchObject({
    threads: [{ name: "Plan a trip" }],
    nextCursor: null,
  });

  await client.threads.update({ threadId: "a" }, { name: "Oslo" });
  await client.threads.update({ threadId: "b" }, { archived: true });
  expect(names(await client.threads.list())).toEqual(["Tax", "Oslo"]);
  expect(names(await client.threads.list({ search: "OSL" }))).toEqual(["Oslo"]);
  expect((await client.threads.list({ archived: true })).threads).toMatchObject([{ id: "b" }]);
  await expect(client.threads.update({ threadId: "a" }, { name: " " })).rejects.toThrow("A name must be");
  await expect(client.threads.list({ cursor: "x" })).rejects.toThrow("nextCursor");
});

test("generateTitle names a thread once, and never over the person's own name", async () => {
  const generateTitle = vi.fn(async (messages) => `About ${messages.at(-1).content}`);
  const { tab, reply, next } = await stage({ generateTitle });
  const { client, thread } = tab();
  for (const id of ["m", "n"]) await Promise.all([thread.send("Hi"), reply(e.text(id, "tides"))]);
  const sending = client.thread({ threadId: "own" }).send("Hi");
  const run = await next();
  await client.threads.update({ threadId: "own" }, { name: "Mine" });
  run.finish();
  await sending;
  expect([names(await client.threads.list()), generateTitle.mock.calls.length]).toEqual([["Mine", "About tides"], 2]);
});

test("deleting a thread stops its run and empties every tab, and its id then starts afresh, for the agent too", async () => {
  const { tab, next, reply } = await stage();
  const [one, two, away] = [tab(), tab(), tab()];
  await Promise.all([one.thread.send("Old"), reply(e.text("m", "Old"))]);
  await Promise.all([two.thread.ready, away.thread.ready]);
  const sending = one.thread.send("Going");
  const run = await next();
  await two.client.threads.delete({ threadId: "t" });
  await sending;
  expect([run.context.signal.aborted, two.thread.messages.get()]).toEqual([true, []]);
  await expect.poll(() => one.thread.messages.get(), soon).toEqual([]);

  const [input] = await Promise.all([reply(e.text("n", "New")), two.thread.send("New")]);
  await Promise.all([reply(), away.thread.send("Back")]);
  expect(input.threadId).not.toBe("t");
  expect(e.brief(away.thread.messages.get())).toEqual(["user: New", "assistant: New", "user: Back"]);
});

test("an export has the messages, the state, and each run with its usage", async () => {
  const { tab, next } = await stage(signedIn);
  const { client, thread } = tab();
  const usage = [{ model: "m", inputTokens: 3 }];
  await Promise.all([
    thread.send("Hi"),
    next().then((run) => run.end(e.stateSnapshot({ n: 1 }), { ...e.finished, usage })),
  ]);
  expect(await client.threads.export({ threadId: "t" })).toMatchObject({
    format: 1,
    name: "Hi",
    messages: [{ content: "Hi" }],
    state: { n: 1 },
    runs: [{ status: "success", usage, startedBy: "ann", endedAt: expect.any(String) }],
  });
});

test("5,000 messages open as one page, and the rest come in whole turns", async () => {
  const { tab, post, reply, store } = await stage(signedIn);
  const history = exchanges(2500);
  await Promise.all([post("run", { messages: history }).then(eventsOf), reply()]);
  const load = vi.spyOn(store, "load");
  const { thread } = tab({ pageSize: 999 });
  await thread.ready;
  expect([thread.messages.get(), load.mock.calls.map(([, last]) => last)]).toEqual([history.slice(-998), [999]]);
  const [input] = await Promise.all([reply(), thread.send("hi")]);
  while (thread.hasOlder.get()) await thread.loadOlder();
  expect([input.messages.length, thread.messages.get().slice(0, -1)]).toEqual([5001, history]);
});

test("a thread with generated UI opens whole, since later messages may edit it", async () => {
  const { tab, post, reply } = await stage(signedIn);
  const shown = [e.call("c", "card"), e.result("c", '{"id":"ui-1","status":"rendered"}')];
  await Promise.all([post("run", {}).then(eventsOf), reply(...shown)]);
  await Promise.all([post("run", { messages: [e.user("a"), e.user("b")] }).then(eventsOf), reply()]);
  const { thread } = tab({ pageSize: 1 });
  await thread.ready;
  expect([thread.messages.get().length, thread.hasOlder.get()]).toEqual([5, false]);
});

test("trimHistory chooses what the agent sees, with no call parted from its result, and all stays stored", async () => {
  const { tab, reply } = await stage({ trimHistory: (messages) => messages.slice(-3) });
  const { thread } = tab();
  await Promise.all([thread.send("One"), reply(e.call("c", "f"), e.result("c", "1"), e.text("m", "Done"))]);
  const [input] = await Promise.all([reply(), thread.send("Two")]);
  expect([e.brief(input.messages), thread.messages.get().length]).toEqual([["assistant: Done", "user: Two"], 5]);
});

test("retentionDays deletes the threads that have not changed for that long", async () => {
  const first = await stage(signedIn);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - 3 * 86_400_000 });
  await Promise.all([first.post("run", { threadId: "old" }).then(eventsOf), first.reply()]).finally(vi.useRealTimers);
  await Promise.all([first.post("run", { threadId: "new" }).then(eventsOf), first.reply()]);
  const { runtime } = await stage({ store: { ...first.store, close() {} }, retentionDays: 2, leaseMs: 100 });
  await expect.poll(async () => (await runtime.threads.list(user)).threads.map(({ id }) => id)).toEqual(["new"]);
});

test("server code starts a run that an idle tab sees, after the turn that is going", async () => {
  const { tab, runtime, next, reply } = await stage();
  const { thread } = tab();
  const seen = [];
  const sending = thread.send("Hi");
  const first = await next();
  const running = runtime.threads.run({ threadId: first.input.threadId, message: "It shipped" });
  first.finish();
  await sending;
  const stop = thread.messages.subscribe((messages) => seen.push(messages.at(-1).content));
  await reply(e.text("m", "Good news"));
  expect(await running).toMatchObject({ status: "success", messages: { length: 3 } });
  await expect.poll(() => seen.at(-1), soon).toBe("Good news");
  stop();
});

test("server code does not cancel what waits for a person", async () => {
  const { tab, runtime, next } = await stage(signedIn);
  await Promise.all([
    tab().thread.send("Hi"),
    next().then((run) => run.end(e.interrupted({ id: "i", reason: "ask" }))),
  ]);
  await expect(runtime.threads.run({ user, threadId: "t", waitMs: 0 })).rejects.toMatchObject({ code: "thread_busy" });
  await expect(runtime.threads.run({ threadId: "unknown" })).rejects.toMatchObject({ code: "not_found" });
});
