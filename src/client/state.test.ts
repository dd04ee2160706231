import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { serveAgent, stage, watchedClient } from "../server/fixtures/stage.ts";
import { mergeState } from "./merge-state.ts";

async function stored(tab) {
  const { thread } = tab();
  await thread.ready;
  return thread.state.get();
}

test("state that is set and sent in one tick reaches the run", async () => {
  const [runtime, agent] = [await stage(), await serveAgent(e.run())];
  const threads = [runtime.tab().thread, watchedClient({ agentUrl: agent.url }).thread];
  for (const thread of threads) thread.setState({ n: 1 });
  const [input] = await Promise.all([runtime.reply(), ...threads.map((thread) => thread.send("Go"))]);
  expect([input.state, agent.requests[0].input.state]).toEqual([{ n: 1 }, { n: 1 }]);
});

test.for([
  ["a patch", e.stateDelta({ op: "replace", path: "/a~1b", value: 2 }, { op: "add", path: "/__proto__", value: 3 })],
  ["a snapshot", e.stateSnapshot(JSON.parse('{"mine":0,"a/b":2,"__proto__":3}'))],
])("an edit during a run survives %s from the agent, and so does the agent's", async ([, event]) => {
  const { tab, next } = await stage();
  const { thread } = tab();
  thread.setState({ mine: 0, "a/b": 0 });
  const sending = thread.send("Go");
  const run = await next();
  thread.setState((state) => ({ ...state, mine: 1 }));
  run.finish(event);
  await sending;
  for (const state of [thread.state.get(), await stored(tab)])
    expect(JSON.stringify(state)).toBe('{"mine":1,"a/b":2,"__proto__":3}');
});

test("a bad patch is reported, changes nothing and does not end the run", async () => {
  const { tab, reply } = await stage();
  const { thread, errors } = tab({ initialState: { n: 1 } });
  const bad = e.stateDelta({ op: "replace", path: "/n", value: 2 }, { op: "remove", path: "/missing" });
  await Promise.all([thread.send("Go"), reply(bad, e.text("m", "On"))]);
  expect([thread.state.get(), thread.status.get()]).toEqual([{ n: 1 }, "idle"]);
  expect(errors).toMatchObject([{ code: "invalid_patch", message: expect.stringContaining("/missing") }]);
});

test("an edit is stored without a run, and wins over the initial state after a reload", async () => {
  const { tab, runs } = await stage();
  tab({ initialState: { n: 0 } }).thread.setState(({ n }) => ({ n: n + 1 }));
  await expect.poll(() => stored(() => tab({ initialState: { n: 0 } }))).toEqual({ n: 1 });
  expect(runs).toEqual([]);
});

test("an edit in a tab that is behind does not undo what it missed", async () => {
  const { tab, reply } = await stage();
  const behind = tab().thread;
  await behind.ready;
  await Promise.all([tab().thread.send("Go"), reply(e.stateSnapshot({ theirs: 1 }))]);
  behind.setState({ mine: 1 });
  await expect.poll(() => stored(tab)).toEqual({ mine: 1, theirs: 1 });
});

test("between runs, a new state replaces the old whole", async () => {
  const { tab, reply } = await stage();
  const { thread } = tab();
  await Promise.all([thread.send("Go"), reply(e.stateSnapshot({ old: 1 }))]);
  thread.setState({ fresh: 1 });
  expect(thread.state.get()).toEqual({ fresh: 1 });
});

test.for([
  ["both append", ["a"], ["a", "mine"], ["a", "theirs"], ["a", "theirs", "mine"]],
  ["each removes another item", ["a", "b", "c"], ["a", "c"], ["b", "c"], ["c"]],
  [
    "I edit an item that they move",
    [{ id: 1 }, { id: 2 }],
    [{ id: 1, done: true }, { id: 2 }],
    [{ id: 2 }, { id: 1 }],
    [{ id: 2 }, { id: 1, done: true }],
  ],
  [
    "I reorder and they edit",
    [{ id: 1 }, { id: 2 }],
    [{ id: 2 }, { id: 1 }],
    [{ id: 1, n: 1 }, { id: 2 }],
    [{ id: 2 }, { id: 1, n: 1 }],
  ],
  ["we edit two fields of an item with no id", [{ a: 0, b: 0 }], [{ a: 1, b: 0 }], [{ a: 0, b: 1 }], [{ a: 1, b: 1 }]],
  ["we set one value", { n: 0 }, { n: 1 }, { n: 2 }, { n: 1 }],
  ["I delete a key", { a: 0, b: 0 }, { b: 0 }, { a: 0, b: 1 }, { b: 1 }],
])("edits merge when %s", ([, base, mine, theirs, merged]) => {
  expect(mergeState(base, mine, theirs)).toEqual(merged);
});

test("a merged list holds exactly what neither side removed and what either side added", async () => {
  const base = [1, 2, 3, 4, 5];
  const side = (added) => fc.shuffledSubarray([...base, ...added]);
  const items = (ids) => ids.map((id) => ({ id }));
  await fc.assert(
    fc.property(side([6, 7]), side([8, 9]), (mine, theirs) => {
      const wanted = new Set([...mine, ...theirs].filter((id) => id > 5 || (mine.includes(id) && theirs.includes(id))));
      expect(
        mergeState(items(base), items(mine), items(theirs))
          .map(({ id }) => id)
          .sort(),
      ).toEqual([...wanted].sort());
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("a message that goes out with a save of the state is still answered", async () => {
  const { tab, reply, runs } = await stage();
  let release = () => {};
  const slowly = (url, init) =>
    url.includes("/info")
      ? new Promise((resolve) => (release = resolve)).then(() => fetch(url, init))
      : fetch(url, init);
  const { client, thread } = tab({ fetch: slowly });
  await thread.ready;
  // As a chat does before each run.
  client.definitions.prepare = () => client.connection.ask("/info", {});
  thread.setState({ count: 1 });
  const sent = thread.send("Hi");
  await expect.poll(() => thread.replica.hasUnsent).toBe(false);
  release();
  void reply();
  await sent;
  expect(runs).toHaveLength(1);
});
