import { expect, test, vi } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { stage } from "../server/fixtures/stage.ts";

test("the same ids give the same thread, and other ids another", async () => {
  const { tab, reply } = await stage();
  const { client, thread } = tab();
  const other = client.thread({ threadId: "other" });
  await Promise.all([reply(e.text("m", "One")), thread.send("Hi")]);
  await other.ready;
  expect(client.thread({ agentId: "default", threadId: "t" })).toBe(thread);
  expect(other.messages.get()).toEqual([]);
});

test("a reload returns to the current thread, until another is made current", async () => {
  const { tab } = await stage();
  const { client } = tab();
  const { threadId } = client.thread();
  expect(tab().client.thread().threadId).toBe(threadId);
  const fresh = client.switchThread();
  expect([client.thread(), tab().client.thread().threadId]).toEqual([fresh, fresh.threadId]);
  expect(fresh.threadId).not.toBe(threadId);
});

test("two tabs that get the current thread before it has an id share one id", async () => {
  const { tab } = await stage();
  const [first, second] = [tab().client, tab().client];
  const [firstThread, secondThread] = [first.thread(), second.thread()];
  const { threadId } = firstThread;
  expect(first.thread({ threadId })).toBe(firstThread);
  expect(second.thread({ threadId })).toBe(secondThread);
  expect(secondThread.threadId).toBe(threadId);
});

test("a thread whose id was never read stays distinct from the thread that replaces it", async () => {
  const { tab } = await stage();
  const { client } = tab();
  const previous = client.thread();
  const current = client.switchThread();
  expect(previous.threadId).not.toBe(current.threadId);
  expect(client.thread({ threadId: previous.threadId })).toBe(previous);
  expect(tab().client.thread().threadId).toBe(current.threadId);
});

test("a message sent while history loads shows at once, and goes after that history", async () => {
  const { tab, reply } = await stage();
  await Promise.all([reply(e.text("m", "One")), tab().thread.send("First")]);
  const { thread } = tab();
  const sending = thread.send("Second");
  expect(e.brief(thread.messages.get())).toEqual(["user: Second"]);
  const [input] = await Promise.all([reply(), sending]);
  for (const messages of [input.messages, thread.messages.get()])
    expect(e.brief(messages)).toEqual(["user: First", "assistant: One", "user: Second"]);
});

test("a message sent during a turn waits for it", async () => {
  const { tab, reply } = await stage();
  const { thread } = tab();
  await Promise.all([thread.send("One"), thread.send("Two"), reply(e.text("a", "1")), reply(e.text("b", "2"))]);
  expect(e.brief(thread.messages.get())).toEqual(["user: One", "assistant: 1", "user: Two", "assistant: 2"]);
});

test("a history with a failed run replays the same each time, and runs no handler", async () => {
  const { tab, reply, next } = await stage();
  const { client, thread } = tab();
  client.addTool({ name: "f", handler: () => "ran" });
  const failing = () => next().then((run) => run.end(e.textStart("m"), e.textDelta("m", "Half")));
  await Promise.all([thread.send("One"), reply(e.call("c", "f")), failing()]);
  await Promise.all([thread.send("Two"), reply(e.text("n", "Fine"))]);
  for (const reloaded of [tab(), tab()]) {
    const handler = vi.fn();
    reloaded.client.addTool({ name: "f", handler });
    await reloaded.thread.ready;
    expect([reloaded.thread.messages.get(), reloaded.thread.status.get(), handler.mock.calls]).toEqual([
      thread.messages.get(),
      "idle",
      [],
    ]);
  }
});

test("a reload after a failure shows it, and can retry", async () => {
  const { tab, reply, next } = await stage();
  await Promise.all([tab().thread.send("Hi"), next().then((run) => run.end())]);
  const { thread } = tab();
  await thread.ready;
  expect(thread.error.get().code).toBe("stream_truncated");
  await Promise.all([thread.retry(), reply(e.text("m", "Now"))]);
  expect(e.brief(thread.messages.get())).toEqual(["user: Hi", "assistant: Now"]);
});

test("a second tab joins a run in the middle, and can stop it", async () => {
  const { tab, next } = await stage();
  const first = tab().thread;
  const sending = first.send("Hi");
  const run = await next();
  run.emit(e.textStart("m"), e.textDelta("m", "One "));
  const second = tab().thread;
  await second.ready;
  run.emit(e.textDelta("m", "two"));
  await expect.poll(() => [second.status.get(), second.messages.get().at(-1).content]).toEqual(["running", "One two"]);
  second.stop();
  await sending;
  await expect.poll(() => second.status.get()).toBe("idle");
  expect([run.context.signal.aborted, first.messages.get()]).toEqual([true, second.messages.get()]);
});

test("a tab that is behind catches up before it sends", async () => {
  const { tab, reply } = await stage();
  const [first, second] = [tab().thread, tab().thread];
  await second.ready;
  await Promise.all([first.send("One"), reply(e.text("a", "1"))]);
  await Promise.all([second.send("Two"), reply(e.text("b", "2"))]);
  expect(e.brief(second.messages.get())).toEqual(["user: One", "assistant: 1", "user: Two", "assistant: 2"]);
});

test("in a thread of 5,000 messages the client sends, and the store writes, only what is new", async () => {
  const { tab, reply, store } = await stage();
  const bodies = [];
  const { thread } = tab({ fetch: (url, init) => bodies.push(init.body) && fetch(url, init) });
  const history = Array.from({ length: 5000 }, (_, i) => e.user(`u${i}`));
  await Promise.all([thread.send("Load"), reply(e.snapshot(...history), e.stateSnapshot({ big: "x".repeat(5000) }))]);
  const append = vi.spyOn(store, "append");
  const [input] = await Promise.all([reply(e.text("m", "Hello")), thread.send("hi")]);
  expect([input.messages.length, input.state.big.length]).toEqual([5001, 5000]);
  expect(bodies.at(-1).length).toBeLessThan(500);
  expect(JSON.stringify(append.mock.calls).length).toBeLessThan(2000);
});

test("subscribers hear of a burst once, and of the end before send settles", async () => {
  const { tab, reply } = await stage();
  const { thread } = tab();
  await thread.ready;
  const [heard, statuses] = [[], []];
  thread.messages.subscribe((messages) => heard.push(messages.at(-1).content.length));
  thread.status.subscribe((status) => statuses.push(status));
  const tokens = Array.from({ length: 500 }, (_, i) => ({ ...e.textDelta("m", "x"), metadata: { i } }));
  await Promise.all([thread.send("Hi"), reply(e.textStart("m"), tokens, e.textEnd("m"))]);
  expect(heard.length).toBeLessThan(10);
  expect([heard.at(-1), statuses]).toEqual([500, ["running", "idle"]]);
});
