import assert from "node:assert/strict";
import type { Standing } from "../protocol/fold.ts";
import { randomId } from "../protocol/random-id.ts";
import type { Message } from "../protocol/types.ts";
import type { Append, Checkpoint, ThreadAddress, ThreadHead, ThreadStore } from "../stores/thread-store.ts";

/** An empty thread of an owner who has no other, and the means to make more. */
interface Fixture {
  store: ThreadStore;
  address: ThreadAddress;
  key: string;
  append(cursor: number, more?: Partial<Append>): Promise<boolean>;
  head(): Promise<ThreadHead | undefined>;
  another(title?: string): Promise<string>;
}

const standing: Standing = { interrupts: [], answers: [], marks: [] };
const said = (id: string, content = id): Message => ({ id, role: "user", content });
const checkpoint = (keep: number, messages: Message[], state?: unknown): { checkpoint: Checkpoint } => ({
  checkpoint: { keep, messages, state, standing },
});
const lease = (runId: string, ms: number) => ({ lease: { runId, ms } });
const pause = () => new Promise((resolve) => setTimeout(resolve, 20));

const CHECKS: Record<string, (fixture: Fixture) => Promise<void>> = {
  async "finds a thread by its whole address, or by its key"({ store, address, key }) {
    const { snapshot, tail, older, ...head } = (await store.load(address)) ?? assert.fail("It is missing.");
    assert.deepEqual([snapshot, tail, older, head.key, head.cursor, head.lease], [undefined, [], 0, key, 0, undefined]);
    const others = Object.keys(address).map((part) => ({ ...address, [part]: "other" }));
    assert.deepEqual([await store.heads([...others, address]), await store.find(key)], [[head], head]);
    for (const other of others) assert.equal(await store.load(other), undefined);
  },

  async "gives out an address once, and a key once for ever"({ store, address, key }) {
    const [stranger, unused] = [{ ...address, owner: randomId() }, randomId()];
    assert.deepEqual([await store.create(stranger, key, 0), await store.create(address, unused, 0)], [false, false]);
    await store.delete(key);
    assert.deepEqual([await store.hasKey(key), await store.hasKey(unused)], [true, false]);
    assert.deepEqual([await store.create(address, key, 0), await store.create(address, unused, 0)], [false, true]);
  },

  async "returns the last checkpoint and what came after it, whatever the text"({ store, address, key, append }) {
    const odd = said("b", 'nul \0, lone \ud800, 出航, \\ "{},');
    await append(1, checkpoint(0, [said("a"), said("x"), said("y")], null));
    await append(2, checkpoint(1, [odd]));
    await append(3, { events: `3\n${JSON.stringify(odd)}` });
    const { snapshot, tail, cursor } = (await store.load(address)) ?? {};
    assert.deepEqual(
      [snapshot, tail, cursor],
      [{ messages: [said("a"), odd], state: null, standing }, [`3\n${JSON.stringify(odd)}`], 3],
    );
    const page = await store.load(address, 1);
    assert.deepEqual([page?.snapshot?.messages, page?.older, await store.messages(key, 0, 1)], [[odd], 1, [said("a")]]);
  },

  async "reads the log from any cursor that it has had, and from no other"({ store, address }) {
    const [key, start] = [randomId(), Date.now()];
    await store.create({ ...address, threadId: "late" }, key, start);
    for (const n of [1, 2, 3])
      await store.append(key, { cursor: start + n, events: `${n}`, ...(n === 2 && checkpoint(0, [])) });
    const reads = await Promise.all([-1, 0, 1, 3, 4].map((n) => store.read(key, start + n, 2)));
    assert.deepEqual(reads, [[], ["1", "2"], ["2", "3"], [], []]);
  },

  async "stores one of many appends at a cursor, and nothing of the rest"({ store, address, key, append, another }) {
    const other = await another();
    const rivals = Array.from({ length: 20 }, (_, n) =>
      append(1, { events: `${n}`, ...checkpoint(0, [said(`${n}`)]), records: [{ id: "r", fields: { n } }] }),
    );
    const [beside, ...stored] = await Promise.all([store.append(other, { cursor: 2, events: "" }), ...rivals]);
    const n = stored.indexOf(true);
    assert.deepEqual(
      [beside, stored.filter(Boolean).length, await append(3), await store.read(key, 0, 9)],
      [true, 1, false, [`${n}`]],
    );
    assert.deepEqual((await store.load(address))?.snapshot?.messages, [said(`${n}`)]);
    assert.deepEqual(await store.records(key), [{ id: "r", fields: { n } }]);
  },

  async "keeps records in order"({ store, key, append }) {
    const records = ["b", "a", "b"].map((id, n) => ({ id, fields: { n } }));
    await append(1, { records: records.slice(0, 2) });
    await append(2, { records: records.slice(2) });
    assert.deepEqual([await store.records(key), await store.records(key, "b")], [records, [records[0], records[2]]]);
  },

  async "holds a lease until it expires or a checkpoint comes, for its own run alone"({
    store,
    address,
    key,
    append,
    head,
  }) {
    const isOrphan = async () => (await store.orphans(1000)).some((orphan) => orphan.key === key);
    await append(1, lease("run", 1));
    await store.renew([{ key, runId: "other" }], 60_000);
    await store.askToStop(key, "other");
    await pause();
    assert.deepEqual((await head())?.lease, { runId: "run", isExpired: true, isAskedToStop: false });
    assert.deepEqual([await isOrphan(), await store.countRuns(address.owner)], [true, 0]);
    await store.renew([{ key, runId: "run" }], 60_000);
    await store.askToStop(key, "run");
    await append(2);
    assert.deepEqual((await head())?.lease, { runId: "run", isExpired: false, isAskedToStop: true });
    assert.deepEqual([await isOrphan(), await store.countRuns(address.owner)], [false, 1]);
    await append(3, checkpoint(0, []));
    assert.equal((await head())?.lease, undefined);
    await append(4, lease("next", 60_000));
    assert.equal((await head())?.lease?.isAskedToStop, false);
  },

  async "lists an owner's threads that have a title, the latest first, by the page"({ store, address, another }) {
    const keys = [await another("Élan 100%"), await another("Second"), await another("Third"), await another("Fourth")];
    const query = { ...address, archived: false, search: "", limit: 2 };
    const titles = async (more: object) => (await store.list({ ...query, ...more })).map(({ title }) => title);
    await store.update(keys[3] as string, { archived: true });
    await store.update(keys[2] as string, { title: "Renamed" });
    await store.append(keys[2] as string, { cursor: 2, events: "", title: "Ignored" });
    assert.deepEqual(await titles({}), ["Renamed", "Second"]);
    assert.deepEqual(await titles({ after: (await store.list(query)).at(-1) }), ["Élan 100%"]);
    assert.deepEqual([await titles({ search: "éLAN" }), await titles({ search: "%" })], [["Élan 100%"], ["Élan 100%"]]);
    assert.deepEqual([await titles({ archived: true }), await titles({ owner: "other" })], [["Fourth"], []]);
  },

  async "forgets a deleted thread, and takes no more of it"({ store, address, key, append }) {
    await append(1, { ...checkpoint(0, [said("a")]), records: [{ id: "r", fields: {} }] });
    await store.delete(key);
    const left = [store.load(address), store.read(key, 0, 9), store.messages(key, 0, 9), store.records(key), append(2)];
    assert.deepEqual(await Promise.all(left), [undefined, [], [], [], false]);
  },

  async "prunes what is old, unless it is running"({ store, key, append, another }) {
    await append(1, lease("run", 60_000));
    const [old, recent] = [await another(), await another()];
    await store.prune((await store.find(recent))?.updatedAt ?? 0, 1000);
    const found = await Promise.all([key, old, recent].map((key) => store.find(key)));
    assert.deepEqual([found.map(Boolean), await store.hasKey(old)], [[true, false, true], true]);
  },
};

async function fixtureIn(store: ThreadStore): Promise<Fixture> {
  const [address, key] = [
    { owner: randomId(), agentId: "default", threadId: "t'; DROP TABLE threads; --" },
    randomId(),
  ];
  await store.create(address, key, 0);
  return {
    store,
    address,
    key,
    append: (cursor, more) => store.append(key, { cursor, events: "{}", ...more }),
    head: () => store.find(key),
    async another(title) {
      const key = randomId();
      await pause();
      await store.create({ ...address, threadId: key }, key, 0);
      await store.append(key, { cursor: 1, events: "{}", title, ...checkpoint(0, []) });
      return key;
    },
  };
}

/**
 * What every `ThreadStore` must do, as checks for any test runner. Each opens a store and closes it. Run them one at a
 * time, on a database for tests only: one of them deletes old threads.
 *
 * @example for (const { name, run } of storeContract(() => myStore())) test(name, run);
 */
export function storeContract(
  open: () => ThreadStore | Promise<ThreadStore>,
): { name: string; run(): Promise<void> }[] {
  return Object.entries(CHECKS).map(([name, check]) => ({
    name,
    async run() {
      const store = await open();
      await fixtureIn(store)
        .then(check)
        .finally(() => store.close());
    },
  }));
}
