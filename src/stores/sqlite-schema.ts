import type { DatabaseSync } from "node:sqlite";
import { VitrineError } from "../protocol/errors.ts";

/** Entry `n` takes a file from format `n` to `n + 1`. A released entry never changes. */
export const MIGRATIONS = [
  `CREATE TABLE threads (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE,
    owner TEXT NOT NULL,
    agent_id TEXT NOT NULL,
    thread_id TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL,
    checkpoint INTEGER NOT NULL DEFAULT 0,
    standing TEXT,
    UNIQUE (owner, agent_id, thread_id)
  );
  CREATE TABLE states (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    json TEXT NOT NULL
  );
  CREATE TABLE messages (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    position INTEGER NOT NULL,
    json TEXT NOT NULL,
    PRIMARY KEY (thread, position)
  );
  CREATE TABLE events (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    cursor INTEGER NOT NULL,
    jsonl TEXT NOT NULL,
    PRIMARY KEY (thread, cursor)
  );`,

  // An index on the log would cost each of a thousand live runs a page of its own in every commit. So the log only
  // grows at its end, each row names the one before it in its thread, and `heads` is narrow.
  `CREATE TABLE log (
    id INTEGER PRIMARY KEY,
    thread INTEGER NOT NULL,
    cursor INTEGER NOT NULL,
    previous INTEGER,
    jsonl TEXT NOT NULL
  );
  CREATE TABLE heads (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    cursor INTEGER NOT NULL,
    last INTEGER
  );
  CREATE TABLE leases (
    thread INTEGER PRIMARY KEY REFERENCES threads ON DELETE CASCADE,
    owner TEXT NOT NULL,
    run TEXT NOT NULL,
    until INTEGER NOT NULL,
    stop INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE records (
    thread INTEGER NOT NULL REFERENCES threads ON DELETE CASCADE,
    id TEXT NOT NULL,
    json TEXT NOT NULL
  );
  CREATE TABLE retired_keys (key TEXT PRIMARY KEY) WITHOUT ROWID;
  ALTER TABLE threads ADD COLUMN title TEXT;
  ALTER TABLE threads ADD COLUMN search TEXT;
  ALTER TABLE threads ADD COLUMN archived INTEGER NOT NULL DEFAULT 0;
  CREATE INDEX leases_by_owner ON leases (owner);
  CREATE INDEX records_by_id ON records (thread, id);
  CREATE INDEX threads_by_owner ON threads (owner, agent_id, archived, updated_at, key);
  CREATE INDEX threads_by_age ON threads (updated_at);

  INSERT INTO log SELECT rowid, thread, cursor, lag(rowid) OVER (PARTITION BY thread ORDER BY cursor), jsonl FROM events;
  INSERT INTO heads SELECT id, coalesce(max(cursor), 0), events.rowid FROM threads LEFT JOIN events ON thread = id GROUP BY id;
  INSERT INTO leases SELECT id, owner, '', 0, 0 FROM threads JOIN heads ON thread = id WHERE cursor > checkpoint;
  UPDATE threads SET title = coalesce((SELECT substr(json ->> 'content', 1, 60) FROM messages
    WHERE thread = id AND json ->> 'role' = 'user' AND json_type(json, '$.content') = 'text' ORDER BY position), '');
  UPDATE threads SET search = lower(title);
  DROP TABLE events;

  CREATE TRIGGER advance AFTER INSERT ON log BEGIN
    UPDATE heads SET cursor = new.cursor, last = new.id WHERE thread = new.thread;
  END;`,
];

/** Runs `work` in a transaction. SQLite rolls back by itself on some errors, such as a full disk. */
export function transact<T>(db: DatabaseSync, mode: "DEFERRED" | "IMMEDIATE", work: () => T): T {
  db.exec(`BEGIN ${mode}`);
  try {
    const result = work();
    db.exec("COMMIT");
    return result;
  } catch (error) {
    if (db.isTransaction) db.exec("ROLLBACK");
    throw error;
  }
}

/** Brings a file up to the current format, which it records in `user_version`. */
export function migrate(db: DatabaseSync): void {
  transact(db, "IMMEDIATE", () => {
    const { user_version: format } = db.prepare("PRAGMA user_version").get() as { user_version: number };
    if (format > MIGRATIONS.length) {
      throw new VitrineError(
        "store_failed",
        `The thread store has format ${format}, from a later Vitrine than this. Upgrade Vitrine.`,
      );
    }
    for (const migration of MIGRATIONS.slice(format)) db.exec(migration);
    db.exec(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}
