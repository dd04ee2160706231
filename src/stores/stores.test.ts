import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import pg from "pg";
import { afterAll, describe, expect, test } from "vitest";
import { user } from "../protocol/fixtures/events.ts";
import { scratchFolder } from "../server/fixtures/stage.ts";
import { storeContract } from "../testing/index.ts";
import { startCluster } from "./fixtures/cluster.mjs";
import { memoryStore } from "./memory.ts";
import { postgresStore } from "./postgres.ts";
import { sqliteStore } from "./sqlite.ts";
import { MIGRATIONS } from "./sqlite-schema.ts";

const cluster = await startCluster();
afterAll(cluster.remove);

const address = { owner: "ann", agentId: "default", threadId: "t" };
const newFile = () => join(scratchFolder(), "nested", "threads.db");

describe.for([
  ["memoryStore", memoryStore],
  ["sqliteStore", () => sqliteStore(newFile())],
  ["postgresStore", () => postgresStore(cluster.url)],
])("%s", ([, open]) => {
  for (const { name, run } of storeContract(open)) test(name, run);
});

test.for([
  ["SQLite", (path) => sqliteStore(path)],
  ["PostgreSQL", () => postgresStore(cluster.url, { schema: "Watched" })],
])("a store on %s hears of what another writes", async ([, open]) => {
  const path = newFile();
  const [reader, writer] = [open(path), open(path)];
  let notices = 0;
  const stop = reader.watch(() => notices++);
  await writer.create(address, "key", 0);
  let cursor = 0;
  await expect
    .poll(() => writer.append("key", { cursor: ++cursor, events: "{}" }).then(() => notices))
    .toBeGreaterThan(2);
  stop();
  await Promise.all([reader.close(), writer.close()]);
});

test("a SQLite file of format 1 opens whole, with its run as an orphan", async () => {
  const path = join(scratchFolder(), "threads.db");
  const db = new DatabaseSync(path);
  db.exec(`${MIGRATIONS[0]} PRAGMA user_version = 1;
    INSERT INTO threads VALUES (1, 'key', 'ann', 'default', 't', 5, 6, 1, '{}'), (2, 'empty', 'ann', 'default', 'u', 5, 6, 0, NULL);
    INSERT INTO messages VALUES (1, 0, '${JSON.stringify(user("a", "Hello"))}');
    INSERT INTO events VALUES (1, 1, 'one'), (1, 2, 'two'), (1, 3, 'three')`);
  db.close();
  const store = sqliteStore(path);
  expect(await store.load(address)).toMatchObject({
    title: "Hello",
    cursor: 3,
    snapshot: { messages: [user("a", "Hello")] },
    tail: ["two", "three"],
    lease: { isExpired: true },
  });
  expect([
    await store.append("key", { cursor: 4, events: "four" }),
    await store.append("empty", { cursor: 1, events: "" }),
  ]).toEqual([true, true]);
  expect(await store.read("key", 0, 9)).toEqual(["one", "two", "three", "four"]);
});

test("a SQLite file states its format, and one from a later version is refused untouched", async () => {
  const path = newFile();
  await sqliteStore(path).close();
  const db = new DatabaseSync(path);
  expect(db.prepare("PRAGMA user_version").get().user_version).toBe(2);
  db.exec("PRAGMA user_version = 99");
  expect(() => sqliteStore(path)).toThrow("format 99");
  expect(db.prepare("PRAGMA user_version").get().user_version).toBe(99);
});

test("instances that start at once make a PostgreSQL schema once, and one from a later version is refused", async () => {
  const open = () => postgresStore(cluster.url, { schema: "shared" });
  const stores = [open(), open(), open()];
  expect(await Promise.all(stores.map((store) => store.hasKey("key")))).toEqual([false, false, false]);
  const client = new pg.Client(cluster.url);
  await client.connect();
  expect((await client.query("UPDATE shared.format SET version = version + 98")).rowCount).toBe(1);
  stores.push(open());
  await expect(stores[3].hasKey("key")).rejects.toThrow("format 99");
  await Promise.all([client.end(), ...stores.map((store) => store.close())]);
});

test("a place that cannot be written to gives an error that names the alternatives", () => {
  const file = join(scratchFolder(), "file");
  writeFileSync(file, "");
  expect(() => sqliteStore(join(file, "threads.db"))).toThrow(
    expect.objectContaining({ code: "store_failed", message: expect.stringContaining("memoryStore()") }),
  );
});
