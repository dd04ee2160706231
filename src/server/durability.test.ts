import { expect, test, vi } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { memoryStore } from "../stores/memory.ts";
import { Feed } from "./feed.ts";
import { eventsOf, stage } from "./fixtures/stage.ts";

const signedIn = { identifyUser: () => ({ id: "ann" }) };
const lastText = (thread) => thread.messages.get().at(-1)?.content;

test("a client that is cut off, again and again, resumes with no gap or repeat, and still runs its tool", async () => {
  const { tab, next, reply, server } = await stage();
  const heard = [];
  const { client, thread, errors } = tab({
    onEvent: ({ type, delta }) => type === "TEXT_MESSAGE_CONTENT" && heard.push(delta),
  });
  const handler = vi.fn();
  client.addTool({ name: "f", handler });
  const sending = thread.send("Hi");
  const run = await next();
  run.emit(e.textStart("m"));
  for (const word of ["a", "b", "c", "d"]) {
    run.emit(e.textDelta("m", word));
    await expect.poll(() => lastText(thread)).toContain(word);
    server.closeAllConnections();
    run.emit(e.textDelta("m", "-"));
  }
  run.finish(e.textEnd("m"), e.call("c", "f"));
  await Promise.all([reply(), sending]);
  expect([heard.join(""), handler.mock.calls.length, errors]).toEqual(["a-b-c-d-", 1, []]);
});

test("a request whose answer is lost is sent again, and starts no second run", async () => {
  const { tab, reply, runs } = await stage();
  let losses = 2;
  async function lossy(url, init) {
    const response = await fetch(url, init);
    if (url.endsWith("/run") && losses-- > 0) throw new TypeError("Lost");
    return response;
  }
  const { thread } = tab({ fetch: lossy });
  await Promise.all([thread.send("Hi"), reply(e.text("m", "Once"))]);
  expect([e.brief(thread.messages.get()), runs.length]).toEqual([["user: Hi", "assistant: Once"], 1]);
});

test("any client that sends a request again gets that run, live or over, and no later one", async () => {
  const { post, next, reply, runs } = await stage(signedIn);
  const live = [await post("run", {}), await post("run", {})];
  (await next()).finish(e.text("m", "Once"));
  const [first, second] = await Promise.all(live.map(eventsOf));
  await Promise.all([post("run", { runId: "later", messages: [e.user("u2")] }).then(eventsOf), reply()]);
  expect([second, await eventsOf(await post("run", {})), runs.length]).toEqual([first, first, 2]);
});

test("a call is in the store before its tool runs", async () => {
  const store = memoryStore();
  const { append } = store;
  store.append = (...args) => new Promise((resolve) => setTimeout(resolve, 20)).then(() => append(...args));
  let stored = [];
  async function* agent() {
    yield* [e.started, ...e.call("c", "pay")];
    stored = await store.read("t", 0, 9);
    yield e.finished;
  }
  await (await stage({ store, agents: { default: agent } })).tab().thread.send("Hi");
  expect(stored.join()).toContain("TOOL_CALL_END");
});

test("a shutdown refuses new runs, lets one finish, and marks one that does not as interrupted", async () => {
  const { post, next, runtime } = await stage(signedIn);
  const [quick, quickRun] = [await post("run", { threadId: "a" }), await next()];
  const slow = await post("run", { threadId: "b" });
  const closing = runtime.close({ drainMs: 300 });
  expect((await post("run", { threadId: "c" })).status).toBe(503);
  quickRun.finish();
  await closing;
  expect([(await eventsOf(quick)).at(-1).type, (await eventsOf(slow)).at(-1).code]).toEqual([
    "RUN_FINISHED",
    "run_interrupted",
  ]);
});

test("while nothing can be written the history still opens, with the failure, and afterwards the run can be retried", async () => {
  const { tab, next, reply, store } = await stage();
  const { thread } = tab();
  const sending = thread.send("Hi");
  const run = await next();
  const append = vi.spyOn(store, "append").mockRejectedValue(new Error("disk full"));
  run.emit(e.text("m", "Lost"));
  await sending;
  const reloaded = tab().thread;
  await reloaded.ready;
  await expect.poll(() => [lastText(reloaded), reloaded.error.get()?.code]).toEqual(["Hi", "store_failed"]);
  append.mockRestore();
  await Promise.all([thread.retry(), reply(e.text("n", "Kept"))]);
  await expect.poll(() => [lastText(reloaded), reloaded.status.get()], { timeout: 8000 }).toEqual(["Kept", "idle"]);
});

test("a reader that stalls is sent nothing more, holds nobody up, and later gets all that it missed", async () => {
  const { runtime, post, next } = await stage(signedIn);
  const quick = post("run", {}).then(eventsOf);
  const run = await next();
  const body = JSON.stringify({ threadId: "t", runId: "x", messages: [] });
  const slow = await runtime.fetch(
    new Request("http://localhost/api/copilot/agent/default/connect", { method: "POST", body }),
  );
  const written = vi.spyOn(Feed.of(slow), "write");
  // Each call is stored by itself.
  run.finish(Array.from({ length: 100 }, (_, i) => e.call(`c${i}`, "f", { text: "x".repeat(100_000) })).flat());
  const events = await quick;
  expect(written.mock.calls.join("").length).toBeLessThan(500_000);
  expect(await eventsOf(slow)).toEqual(events);
});

test("a run with no identity goes no faster than its reader", async () => {
  let sent = 0;
  async function* agent() {
    yield e.started;
    for (; sent < 1000; sent++) yield* e.text(`m${sent}`, "x".repeat(100_000));
  }
  const { runtime } = await stage({ agents: { default: agent } });
  const body = JSON.stringify({ threadId: "t", runId: "x", messages: [] });
  const response = await runtime.fetch(
    new Request("http://localhost/api/copilot/agent/default/run", { method: "POST", body }),
  );
  await new Promise((resolve) => setTimeout(resolve, 500));
  expect(sent).toBeLessThan(200);
  await response.body.cancel();
});

test("waitUntil is given each run to its end, whatever becomes of its connection", async () => {
  const work = [];
  const { post, next, runtime } = await stage({ ...signedIn, waitUntil: (promise) => work.push(promise) });
  await (await post("run", {})).body.cancel();
  const settled = Promise.all(work).then(() => runtime.threads.export({ threadId: "t" }));
  (await next()).finish(e.text("m", "Later"));
  expect((await settled).runs).toMatchObject([{ status: "success" }]);
});
