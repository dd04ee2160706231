import type { DatabaseSync } from "node:sqlite";
import { transact } from "./sqlite-schema.ts";
import type { Append, Checkpoint } from "./thread-store.ts";

interface Waiting {
  key: string;
  append: Append;
  resolve(isStored: boolean): void;
  reject(error: unknown): void;
}

export const THREAD = "(SELECT id FROM threads WHERE key = :key)";

class Behind extends Error {}

/** Makes a store's `append`. All that comes in one turn of the event loop shares one commit, and most of it one statement. */
export function groupedAppends(db: DatabaseSync): (key: string, append: Append) => Promise<boolean> {
  const sql = {
    log: db.prepare(`INSERT INTO log (thread, cursor, previous, jsonl) SELECT thread, cursor + 1, last, value ->> 2
      FROM json_each(?) CROSS JOIN threads ON threads.key = value ->> 0
      CROSS JOIN heads ON thread = threads.id AND cursor + 1 = value ->> 1`),
    touch: db.prepare("UPDATE threads SET updated_at = :now WHERE key = :key"),
    name: db.prepare("UPDATE threads SET title = :title, search = :search WHERE key = :key AND title IS NULL"),
    lease: db.prepare(
      "INSERT OR REPLACE INTO leases SELECT id, owner, :runId, :until, 0 FROM threads WHERE key = :key",
    ),
    release: db.prepare(`DELETE FROM leases WHERE thread = ${THREAD}`),
    record: db.prepare(`INSERT INTO records VALUES (${THREAD}, :id, :json)`),
    cutMessages: db.prepare(`DELETE FROM messages WHERE thread = ${THREAD} AND position >= :keep`),
    addMessages: db.prepare(`INSERT INTO messages SELECT ${THREAD}, :keep + key, value FROM json_each(:list)`),
    setState: db.prepare(`INSERT OR REPLACE INTO states VALUES (${THREAD}, :json)`),
    setStanding: db.prepare("UPDATE threads SET checkpoint = :cursor, standing = :json WHERE key = :key"),
  };
  const waiting: Waiting[] = [];

  function writeCheckpoint(key: string, cursor: number, { keep, messages, state, standing }: Checkpoint): void {
    sql.cutMessages.run({ key, keep });
    sql.addMessages.run({ key, keep, list: JSON.stringify(messages.map((message) => JSON.stringify(message))) });
    if (state !== undefined) sql.setState.run({ key, json: JSON.stringify(state) });
    sql.setStanding.run({ key, cursor, json: JSON.stringify(standing) });
    sql.release.run({ key });
  }

  function write(group: Waiting[]): void {
    const rows = group.map(({ key, append }) => [key, append.cursor, append.events]);
    // One statement would judge two appends to a thread by the same cursor.
    const isDistinct = new Set(group.map(({ key }) => key)).size === group.length;
    if (!isDistinct || sql.log.run(JSON.stringify(rows)).changes !== group.length) throw new Behind();
    const now = Date.now();
    for (const { key, append } of group) {
      const { cursor, lease, checkpoint, records = [], title } = append;
      if (lease || checkpoint) sql.touch.run({ key, now });
      if (title !== undefined) sql.name.run({ key, title, search: title.toLowerCase() });
      if (lease) sql.lease.run({ key, runId: lease.runId, until: now + lease.ms });
      if (checkpoint) writeCheckpoint(key, cursor, checkpoint);
      for (const { id, fields } of records) sql.record.run({ key, id, json: JSON.stringify(fields) });
    }
  }

  function commit(group: Waiting[]): void {
    try {
      transact(db, "IMMEDIATE", () => write(group));
      for (const { resolve } of group) resolve(true);
    } catch (error) {
      if (!(error instanceof Behind)) for (const { reject } of group) reject(error);
      else if (group.length === 1) group[0]?.resolve(false);
      else for (const half of [group.splice(0, group.length >> 1), group]) commit(half);
    }
  }

  return (key, append) => {
    const { promise, resolve, reject } = Promise.withResolvers<boolean>();
    if (waiting.push({ key, append, resolve, reject }) === 1) setImmediate(() => commit(waiting.splice(0)));
    return promise;
  };
}
