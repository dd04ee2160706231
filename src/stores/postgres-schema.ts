import type { Pool } from "pg";
import { VitrineError } from "../protocol/errors.ts";

/** Entry `n` takes a schema from format `n` to `n + 1`. A released entry never changes. JSON is text, as `jsonb` refuses NUL. */
const MIGRATIONS = [
  `CREATE TABLE threads (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    key text COLLATE "C" NOT NULL UNIQUE,
    owner text NOT NULL,
    agent_id text NOT NULL,
    thread_id text NOT NULL,
    title text,
    search text,
    archived boolean NOT NULL DEFAULT false,
    created_at bigint NOT NULL,
    updated_at bigint NOT NULL,
    cursor bigint NOT NULL,
    checkpoint bigint NOT NULL,
    standing text,
    state text,
    run text,
    until timestamptz,
    stop boolean NOT NULL DEFAULT false,
    UNIQUE (owner, agent_id, thread_id)
  ) WITH (fillfactor = 70);
  CREATE TABLE messages (
    thread bigint NOT NULL REFERENCES threads ON DELETE CASCADE,
    position integer NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (thread, position)
  );
  CREATE TABLE log (
    thread bigint NOT NULL REFERENCES threads ON DELETE CASCADE,
    cursor bigint NOT NULL,
    jsonl text NOT NULL,
    PRIMARY KEY (thread, cursor)
  );
  CREATE TABLE records (
    thread bigint NOT NULL REFERENCES threads ON DELETE CASCADE,
    id text NOT NULL,
    position bigint GENERATED ALWAYS AS IDENTITY,
    json text NOT NULL
  );
  CREATE TABLE used_keys (key text PRIMARY KEY);
  CREATE INDEX ON records (thread, id);
  CREATE INDEX ON threads (owner, agent_id, archived, updated_at, key);
  CREATE INDEX ON threads (updated_at);
  CREATE INDEX ON threads (owner) WHERE run IS NOT NULL;`,
];

const UNDEFINED_TABLE = "42P01";

async function formatOf(pool: Pool, schema: string): Promise<number> {
  try {
    return (await pool.query(`SELECT version FROM "${schema}".format`)).rows[0].version;
  } catch (error) {
    if ((error as { code?: string }).code === UNDEFINED_TABLE) return 0;
    throw error;
  }
}

/** Brings a schema up to the current format, which its table `format` records. Instances may start at once. */
export async function migrate(pool: Pool, schema: string): Promise<void> {
  const format = await formatOf(pool, schema);
  if (format > MIGRATIONS.length) {
    throw new VitrineError(
      "store_failed",
      `The thread store has format ${format}, from a later Vitrine than this. Upgrade Vitrine.`,
    );
  }
  if (format === MIGRATIONS.length) return;
  const steps = MIGRATIONS.map(
    (migration, n) =>
      `IF (SELECT version FROM format) = ${n} THEN ${migration} UPDATE format SET version = ${n + 1}; END IF;`,
  );
  // One statement, so that no lock outlasts a round trip. Making the schema needs a right that using one does not.
  await pool.query(`DO $$ BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('vitrine ${schema}'));
    IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '${schema}') THEN
      CREATE SCHEMA "${schema}";
    END IF;
    SET LOCAL search_path = "${schema}";
    CREATE TABLE IF NOT EXISTS format AS SELECT 0 AS version;
    ${steps.join("\n")}
  END $$`);
}
