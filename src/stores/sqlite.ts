import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { DatabaseSync, type SQLInputValue, type StatementSync } from "node:sqlite";
import { coded } from "../protocol/errors.ts";
import { type ContentRow, type HeadRow, toHead, toRecord, toThread } from "./rows.ts";
import { groupedAppends, THREAD } from "./sqlite-appends.ts";
import { prepareDefaultPath } from "./sqlite-default-path.ts";
import { migrate, transact } from "./sqlite-schema.ts";
import type { StoredThread, ThreadAddress, ThreadStore } from "./thread-store.ts";

/** How often to look whether another process has written. */
const WATCH_MS = 50;
const BUSY_MS = 5000;
/** The primary result code, which is the low byte of an extended one. */
const SQLITE_BUSY = 5;

const HEAD = `SELECT t.owner, agent_id, thread_id, t.key, cursor, title, archived, created_at, updated_at, run, stop,
  until <= :now AS expired`;
const JOINS = "CROSS JOIN heads ON heads.thread = t.id LEFT JOIN leases ON leases.thread = t.id";

/** A thread's rows of the log after `:cursor`, found from its last. */
const CHAIN = `WITH RECURSIVE chain (id, cursor, previous) AS (
  SELECT id, log.cursor, previous FROM heads JOIN log ON id = last WHERE heads.thread = ${THREAD} AND log.cursor > :cursor
  UNION ALL SELECT log.id, log.cursor, log.previous FROM chain JOIN log ON log.id = chain.previous WHERE log.cursor > :cursor)`;

const isBusy = (error: unknown) => ((error as { errcode: number }).errcode & 0xff) === SQLITE_BUSY;

/** When two processes change the journal mode at once, SQLite fails one of them without waiting for `busy_timeout`. */
function enableWal(db: DatabaseSync): void {
  const deadline = Date.now() + BUSY_MS;
  for (;;) {
    try {
      db.exec("PRAGMA journal_mode = WAL");
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

/** Only a process that has the file to itself gets this lock. It then knows that no run is live, and need not wait to see. */
function expireLeasesIfAlone(db: DatabaseSync): void {
  try {
    db.exec("PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; UPDATE leases SET until = 0");
  } catch (error) {
    if (!isBusy(error)) throw error;
  }
  db.exec(`PRAGMA locking_mode = NORMAL; PRAGMA busy_timeout = ${BUSY_MS}; UPDATE leases SET stop = stop WHERE 0`);
}

function open(customPath: string | undefined): DatabaseSync {
  try {
    const path = customPath ?? prepareDefaultPath();
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const db = new DatabaseSync(path, { timeout: BUSY_MS });
    enableWal(db);
    // In WAL mode a NORMAL commit survives a killed process without waiting for the disk.
    db.exec("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON");
    migrate(db);
    expireLeasesIfAlone(db);
    return db;
  } catch (error) {
    const alternatives =
      "Give the runtime a `store`: sqliteStore(path) on a writable disk, postgresStore(url), or memoryStore().";
    throw coded(error, "store_failed", `The SQLite thread store cannot be opened. ${alternatives}`);
  }
}

function prepare(db: DatabaseSync) {
  return {
    create: db.prepare(`INSERT INTO threads (key, owner, agent_id, thread_id, created_at, updated_at, checkpoint)
      SELECT :key, :owner, :agentId, :threadId, :now, :now, :cursor WHERE :key NOT IN retired_keys ON CONFLICT DO NOTHING`),
    createHead: db.prepare(`INSERT INTO heads VALUES (${THREAD}, :cursor, NULL)`),
    hasKey: db.prepare("SELECT 1 FROM threads WHERE key = :key UNION ALL SELECT 1 FROM retired_keys WHERE key = :key"),
    heads: db.prepare(`${HEAD} FROM json_each(:list) CROSS JOIN threads t
      ON t.owner = value ->> 0 AND agent_id = value ->> 1 AND thread_id = value ->> 2 ${JOINS}`),
    find: db.prepare(`${HEAD} FROM threads t ${JOINS} WHERE key = :key`),
    orphans: db.prepare(`${HEAD} FROM leases CROSS JOIN threads t ON t.id = leases.thread
      JOIN heads ON heads.thread = t.id WHERE until <= :now LIMIT :limit`),
    list: db.prepare(`${HEAD} FROM threads t ${JOINS} WHERE t.owner = :owner AND agent_id = :agentId AND archived = :archived
      AND (updated_at, key) < (:updatedAt, :key) AND instr(search, :search) ORDER BY updated_at DESC, key DESC LIMIT :limit`),
    content: db.prepare(`SELECT checkpoint, standing, (SELECT json FROM states WHERE thread = id) AS state,
      (SELECT coalesce(max(position) + 1, 0) FROM messages WHERE thread = id) AS count FROM threads WHERE key = :key`),
    messages: db.prepare(
      `SELECT json FROM messages WHERE thread = ${THREAD} AND position >= :start AND position < :end ORDER BY position`,
    ),
    read: db.prepare(
      `${CHAIN} SELECT chain.cursor, jsonl FROM chain JOIN log USING (id) WHERE chain.cursor <= :cursor + :limit ORDER BY 1`,
    ),
    records: db.prepare(`SELECT id, json FROM records WHERE thread = ${THREAD} ORDER BY rowid`),
    recordsOf: db.prepare(`SELECT id, json FROM records WHERE thread = ${THREAD} AND id = :id ORDER BY rowid`),
    renew: db.prepare(`UPDATE leases SET until = :until WHERE thread IN (SELECT thread FROM json_each(:list)
      CROSS JOIN threads t ON t.key = value ->> 0 CROSS JOIN leases ON thread = t.id AND run = value ->> 1)`),
    askToStop: db.prepare(`UPDATE leases SET stop = 1 WHERE thread = ${THREAD} AND run = :runId`),
    countRuns: db.prepare("SELECT count(*) AS count FROM leases WHERE owner = :owner AND until > :now"),
    update: db.prepare(`UPDATE threads SET title = coalesce(:title, title), search = coalesce(:search, search),
      archived = coalesce(:archived, archived) WHERE key = :key`),
    old: db.prepare(
      "SELECT key FROM threads WHERE updated_at < :time AND id NOT IN (SELECT thread FROM leases) LIMIT :limit",
    ),
    retire: db.prepare("INSERT INTO retired_keys SELECT key FROM threads WHERE key = :key"),
    deleteLog: db.prepare(`${CHAIN} DELETE FROM log WHERE id IN (SELECT id FROM chain)`),
    deleteThread: db.prepare("DELETE FROM threads WHERE key = :key"),
    version: db.prepare("PRAGMA data_version"),
  };
}

/**
 * Stores threads in one SQLite file, which is made if it is not there. Processes on one machine may share it.
 * The default `path` is `.vitrine/.env.threads.sqlite`, which development servers do not serve and git ignores.
 *
 * @example new CopilotRuntime({ agents, store: sqliteStore("data/threads.db") })
 */
export function sqliteStore(path?: string): ThreadStore {
  const db = open(path);
  const sql = prepare(db);
  const append = groupedAppends(db);
  const rows = (statement: StatementSync, values: Record<string, SQLInputValue>) =>
    statement.all({ ...values, now: Date.now() }) as unknown as HeadRow[];
  const headRows = (addresses: readonly ThreadAddress[]) =>
    rows(sql.heads, {
      list: JSON.stringify(addresses.map(({ owner, agentId, threadId }) => [owner, agentId, threadId])),
    });
  const messages = (key: string, start: number, end: number) =>
    sql.messages.all({ key, start, end }).map(({ json }) => json as string);

  function read(key: string, cursor: number, limit: number): string[] {
    const found = sql.read.all({ key, cursor, limit }) as { cursor: number; jsonl: string }[];
    return found[0]?.cursor === cursor + 1 ? found.map(({ jsonl }) => jsonl) : [];
  }

  function load(address: ThreadAddress, last: number): StoredThread | undefined {
    const [head] = headRows([address]);
    if (!head) return undefined;
    const { key } = head;
    const { checkpoint, ...content } = sql.content.get({ key }) as Pick<ContentRow, "standing" | "state" | "count"> & {
      checkpoint: number;
    };
    const tail = read(key, checkpoint, Number(head.cursor) - checkpoint);
    return toThread(head, {
      ...content,
      tail,
      messages: messages(key, Math.max(0, content.count - last), content.count),
    });
  }

  function remove(key: string): void {
    sql.retire.run({ key });
    sql.deleteLog.run({ key, cursor: 0 });
    sql.deleteThread.run({ key });
  }

  return {
    create: async ({ owner, agentId, threadId }, key, cursor) =>
      transact(db, "IMMEDIATE", () => {
        const { changes } = sql.create.run({ key, owner, agentId, threadId, cursor, now: Date.now() });
        return changes > 0 && sql.createHead.run({ key, cursor }).changes > 0;
      }),
    hasKey: async (key) => sql.hasKey.get({ key }) !== undefined,
    heads: async (addresses) => headRows(addresses).map(toHead),
    find: async (key) => rows(sql.find, { key }).map(toHead)[0],
    load: async (address, last = Infinity) => transact(db, "DEFERRED", () => load(address, last)),
    messages: async (key, start, end) => messages(key, start, end).map((json) => JSON.parse(json)),
    read: async (key, cursor, limit) => read(key, cursor, limit),
    records: async (key, id) =>
      ((id === undefined ? sql.records.all({ key }) : sql.recordsOf.all({ key, id })) as never[]).map(toRecord),
    append,

    renew: async (runs, ms) =>
      void sql.renew.run({ list: JSON.stringify(runs.map(({ key, runId }) => [key, runId])), until: Date.now() + ms }),
    askToStop: async (key, runId) => void sql.askToStop.run({ key, runId }),
    countRuns: async (owner) => (sql.countRuns.get({ owner, now: Date.now() }) as { count: number }).count,
    orphans: async (limit) => rows(sql.orphans, { limit }).map(toHead),

    async list({ owner, agentId, archived, search, after, limit }) {
      const { updatedAt = Number.MAX_SAFE_INTEGER, key = "" } = after ?? {};
      const filter = { owner, agentId, archived: Number(archived), search: search.toLowerCase() };
      return rows(sql.list, { ...filter, updatedAt, key, limit }).map(toHead);
    },
    async update(key, { title, archived }) {
      const flag = archived === undefined ? null : Number(archived);
      sql.update.run({ key, title: title ?? null, search: title?.toLowerCase() ?? null, archived: flag });
    },
    delete: async (key) => transact(db, "IMMEDIATE", () => remove(key)),
    prune: async (time, limit) =>
      transact(db, "IMMEDIATE", () => sql.old.all({ time, limit }).map(({ key }) => remove(key as string)).length),

    watch(listener) {
      const version = () => (sql.version.get() as { data_version: number }).data_version;
      let seen = version();
      const timer = setInterval(() => {
        try {
          const before = seen;
          seen = version();
          if (seen !== before) listener();
        } catch {
          // The runtime's own polling meets the same fault, and reports it.
        }
      }, WATCH_MS).unref();
      return () => clearInterval(timer);
    },
    async close() {
      await new Promise(setImmediate);
      // Unlike `db.close()`, this does not throw when it is called twice.
      db[Symbol.dispose]();
    },
  };
}
