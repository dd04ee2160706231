import { execFileSync, fork } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { scratchFolder } from "../server/fixtures/stage.ts";
import { CopilotRuntime } from "../server/index.ts";
import { LEGACY_ADDRESS, LEGACY_MESSAGES, writeLegacyStore } from "./fixtures/legacy-store.ts";
import { sqliteStore } from "./sqlite.ts";

beforeEach(() => {
  const originalDirectory = process.cwd();
  process.chdir(scratchFolder());
  return () => process.chdir(originalDirectory);
});

function openStore(path?: string) {
  const store = sqliteStore(path);
  onTestFinished(() => store.close());
  return store;
}

const loadLegacyMessages = async (store) =>
  (await store.load(LEGACY_ADDRESS))?.snapshot.messages.map(({ content }) => content);
const listLegacyFiles = () => readdirSync(".vitrine").filter((name) => name.startsWith("threads.db"));

test("git ignores the default store", async () => {
  await openStore().create(LEGACY_ADDRESS, "key", 0);
  expect(readdirSync(".vitrine")).toContain(".env.threads.sqlite-wal");
  execFileSync("git", ["init", "--quiet"]);
  execFileSync("git", ["add", "."]);
  expect(execFileSync("git", ["ls-files"], { encoding: "utf8" })).toBe("");
});

test("a legacy store is moved with the contents of its write-ahead log", async () => {
  writeLegacyStore(".");
  expect(await loadLegacyMessages(openStore())).toEqual(LEGACY_MESSAGES);
  expect(listLegacyFiles()).toEqual([]);
  expect(await loadLegacyMessages(openStore())).toEqual(LEGACY_MESSAGES);
});

test("a runtime moves a legacy store before it gets any request", async () => {
  writeLegacyStore(".");
  new CopilotRuntime({ agents: { default: { url: "http://127.0.0.1/" } } });
  await expect.poll(listLegacyFiles).toEqual([]);
  expect(await loadLegacyMessages(openStore())).toEqual(LEGACY_MESSAGES);
});

test.for([
  ["a legacy store", () => writeLegacyStore("."), LEGACY_MESSAGES],
  ["no store", () => {}, []],
])("processes that start at once with %s share one database", async ([, setUp, expectedMessages]) => {
  setUp();
  const keys = ["a", "b", "c", "d"];
  const children = keys.map(() => fork(join(import.meta.dirname, "fixtures/open-default-store.ts"), { execArgv: [] }));
  await Promise.all(children.map((child) => once(child, "message")));
  const replies = children.map(async (child, index) => {
    child.send(keys[index]);
    const [[reply]] = await Promise.all([
      Promise.race([once(child, "message"), once(child, "exit")]),
      once(child, "exit"),
    ]);
    return reply;
  });
  expect(await Promise.all(replies)).toEqual(keys.map(() => expectedMessages));
  expect(listLegacyFiles()).toEqual([]);
  const store = openStore();
  expect(await Promise.all(keys.map((key) => store.hasKey(key)))).toEqual(keys.map(() => true));
});

test("a legacy store that is in use is not moved until it is closed", async () => {
  writeLegacyStore(".");
  const connection = new DatabaseSync(".vitrine/threads.db");
  connection.exec("SELECT * FROM threads");
  expect(() => sqliteStore()).toThrow("Stop any process that has it open");
  connection.close();
  expect(await loadLegacyMessages(openStore())).toEqual(LEGACY_MESSAGES);
});

test("a legacy store does not replace a current one, and is kept under a name that a warning gives", async () => {
  const emitWarning = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  await openStore().create(LEGACY_ADDRESS, "current", 0);
  writeLegacyStore(".");
  expect(await openStore().load(LEGACY_ADDRESS)).toMatchObject({ key: "current" });
  expect(listLegacyFiles()).toEqual([]);
  const [destination] = /\.vitrine\/\.env\.threads-\d+\.sqlite/.exec(emitWarning.mock.calls[0][0]);
  expect(await loadLegacyMessages(openStore(destination))).toEqual(LEGACY_MESSAGES);
});

test("a store with an explicit path moves nothing", async () => {
  writeLegacyStore(".");
  expect(await loadLegacyMessages(openStore(".vitrine/threads.db"))).toEqual(LEGACY_MESSAGES);
  expect(readdirSync(".vitrine")).toEqual(["threads.db", "threads.db-shm", "threads.db-wal"]);
});
