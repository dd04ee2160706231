import pg from "pg";
import { VitrineError } from "../protocol/errors.ts";
import { Notices } from "./postgres-notices.ts";
import { migrate } from "./postgres-schema.ts";
import { type ContentRow, type HeadRow, toHead, toRecord, toThread } from "./rows.ts";
import type { ThreadStore } from "./thread-store.ts";

export interface PostgresOptions {
  /** The schema that holds the tables. It is made if it is not there. Default: `vitrine`. */
  schema?: string;
  /** The most connections, beside the one that listens. Default: 10. */
  maxConnections?: number;
  /** How long to wait for a connection, and for an answer, before a run fails. Default: 10 seconds. */
  timeoutMs?: number;
}

// Every time is the database's, so the instances' clocks need not agree.
const NOW = "(extract(epoch FROM now()) * 1000)::bigint";
const MS = "* interval '1 millisecond'";
const HEAD =
  "owner, agent_id, thread_id, key, cursor, title, archived, created_at, updated_at, run, stop, until <= now() AS expired";

/** Each is one statement. A transaction would let an instance that is paused in the middle of it hold a thread's lock. */
function statementsFor(s: string) {
  const thread = `(SELECT id FROM ${s}.threads WHERE key = $1)`;
  const fence = "key = $1 AND cursor = $2::bigint - 1";
  return {
    create: `WITH claimed AS (INSERT INTO ${s}.used_keys VALUES ($1) ON CONFLICT DO NOTHING RETURNING key)
      INSERT INTO ${s}.threads (key, owner, agent_id, thread_id, cursor, checkpoint, created_at, updated_at)
      SELECT key, $2, $3, $4, $5, $5, ${NOW}, ${NOW} FROM claimed RETURNING id`,
    hasKey: `SELECT FROM ${s}.used_keys WHERE key = $1`,
    heads: `SELECT ${HEAD} FROM unnest($1::text[], $2::text[], $3::text[]) AS wanted (owner, agent_id, thread_id)
      JOIN ${s}.threads USING (owner, agent_id, thread_id)`,
    find: `SELECT ${HEAD} FROM ${s}.threads WHERE key = $1`,
    load: `SELECT ${HEAD}, standing, state, count,
      (SELECT coalesce(json_agg(json ORDER BY position), '[]') FROM ${s}.messages WHERE thread = t.id AND position >= count - $4) AS messages,
      (SELECT coalesce(json_agg(jsonl ORDER BY cursor), '[]') FROM ${s}.log WHERE thread = t.id AND cursor > t.checkpoint) AS tail
      FROM ${s}.threads t, LATERAL (SELECT coalesce(max(position) + 1, 0) AS count FROM ${s}.messages WHERE thread = t.id) m
      WHERE owner = $1 AND agent_id = $2 AND thread_id = $3`,
    messages: `SELECT json FROM ${s}.messages WHERE thread = ${thread} AND position >= $2 AND position < $3 ORDER BY position`,
    read: `SELECT cursor, jsonl FROM ${s}.log WHERE thread = ${thread} AND cursor > $2 AND cursor <= $2 + $3 ORDER BY cursor`,
    records: `SELECT id, json FROM ${s}.records WHERE thread = ${thread} AND id = coalesce($2, id) ORDER BY position`,
    appendEvents: `WITH t AS (UPDATE ${s}.threads SET cursor = $2 WHERE ${fence} RETURNING id)
      INSERT INTO ${s}.log SELECT id, $2, $3 FROM t RETURNING thread`,
    append: `WITH t AS (
        UPDATE ${s}.threads SET cursor = $2, title = coalesce(title, $4), search = coalesce(search, $5),
          updated_at = CASE WHEN coalesce($6::text, $8::text) IS NULL THEN updated_at ELSE ${NOW} END,
          run = CASE WHEN $8 IS NULL THEN coalesce($6, run) END, stop = stop AND coalesce($6, $8) IS NULL,
          until = coalesce(now() + $7::float8 ${MS}, until),
          standing = coalesce($8, standing), state = coalesce($9, state), checkpoint = CASE WHEN $8 IS NULL THEN checkpoint ELSE $2 END
        WHERE ${fence} RETURNING id),
      cut AS (DELETE FROM ${s}.messages USING t WHERE thread = id AND position >= $10::int + cardinality($11::text[])),
      added AS (INSERT INTO ${s}.messages SELECT id, $10 + n - 1, json FROM t, unnest($11) WITH ORDINALITY AS m (json, n)
        ON CONFLICT (thread, position) DO UPDATE SET json = excluded.json),
      recorded AS (INSERT INTO ${s}.records (thread, id, json) SELECT t.id, r.id, json FROM t, unnest($12::text[], $13::text[]) AS r (id, json))
      INSERT INTO ${s}.log SELECT id, $2, $3 FROM t RETURNING thread`,
    renew: `UPDATE ${s}.threads SET until = now() + $3::float8 ${MS} WHERE id IN (SELECT id FROM ${s}.threads
      JOIN unnest($1::text[], $2::text[]) AS held (key, run) USING (key, run) ORDER BY id FOR NO KEY UPDATE OF threads)`,
    askToStop: `UPDATE ${s}.threads SET stop = true WHERE key = $1 AND run = $2`,
    countRuns: `SELECT count(*)::int FROM ${s}.threads WHERE owner = $1 AND run IS NOT NULL AND until > now()`,
    orphans: `SELECT ${HEAD} FROM ${s}.threads WHERE run IS NOT NULL AND until <= now() LIMIT $1`,
    list: `SELECT ${HEAD} FROM ${s}.threads WHERE owner = $1 AND agent_id = $2 AND archived = $3 AND strpos(search, $4) > 0
      AND (updated_at, key) < ($5, $6) ORDER BY updated_at DESC, key DESC LIMIT $7`,
    update: `UPDATE ${s}.threads SET title = coalesce($2, title), search = coalesce($3, search), archived = coalesce($4, archived)
      WHERE key = $1`,
    delete: `DELETE FROM ${s}.threads WHERE key = $1`,
    prune: `DELETE FROM ${s}.threads WHERE id IN (SELECT id FROM ${s}.threads WHERE updated_at < $1 AND run IS NULL
      LIMIT $2 FOR UPDATE SKIP LOCKED) RETURNING key`,
  };
}

const UNIQUE_VIOLATION = "23505";
const ALL = 2 ** 31 - 1;

/**
 * Stores threads in PostgreSQL, for any number of instances. It needs the package `pg`, and connects on first use.
 *
 * @example new CopilotRuntime({ agents, store: postgresStore(process.env.DATABASE_URL) })
 */
export function postgresStore(url: string, options: PostgresOptions = {}): ThreadStore {
  const { schema = "vitrine", maxConnections = 10, timeoutMs = 10_000 } = options;
  if (!url)
    throw new VitrineError("invalid_config", "postgresStore needs a URL, such as postgres://user@host/database.");
  if (!/^[a-z_]\w{0,54}$/i.test(schema))
    throw new VitrineError("invalid_config", "A schema's name must be up to 55 letters, digits and underscores.");
  const config = {
    connectionString: url,
    connectionTimeoutMillis: timeoutMs,
    query_timeout: timeoutMs,
    keepAlive: true,
  };
  // An idle connection that is lost is replaced at the next query, and unheard its error would end the process.
  const pool = new pg.Pool({ ...config, max: maxConnections }).on("error", () => {});
  const notices = new Notices(pool, `vitrine_${schema}`);
  const sql = statementsFor(`"${schema}"`);
  let migrated: Promise<void> | undefined;

  async function query<Row = HeadRow>(text: string, ...values: unknown[]): Promise<Row[]> {
    migrated ??= migrate(pool, schema).catch((error) => {
      migrated = undefined;
      throw error;
    });
    await migrated;
    return (await pool.query(text, values)).rows;
  }

  async function change(text: string, key: string, ...values: unknown[]): Promise<boolean> {
    const rows = await query(text, key, ...values);
    notices.tell(key);
    return rows.length > 0;
  }

  return {
    create: ({ owner, agentId, threadId }, key, cursor) =>
      change(sql.create, key, owner, agentId, threadId, cursor).catch((error) => {
        if (error.code === UNIQUE_VIOLATION) return false;
        throw error;
      }),
    hasKey: async (key) => (await query(sql.hasKey, key)).length > 0,
    async heads(addresses) {
      const columns = (["owner", "agentId", "threadId"] as const).map((part) =>
        addresses.map((address) => address[part]),
      );
      return (await query(sql.heads, ...columns)).map(toHead);
    },
    find: async (key) => (await query(sql.find, key)).map(toHead)[0],
    async load({ owner, agentId, threadId }, last = ALL) {
      const [row] = await query<HeadRow & ContentRow>(sql.load, owner, agentId, threadId, Math.min(last, ALL));
      return row && toThread(row, row);
    },
    messages: async (key, start, end) =>
      (await query<{ json: string }>(sql.messages, key, start, end)).map(({ json }) => JSON.parse(json)),
    async read(key, cursor, limit) {
      const rows = await query<{ cursor: string; jsonl: string }>(sql.read, key, cursor, limit);
      return Number(rows[0]?.cursor) === cursor + 1 ? rows.map(({ jsonl }) => jsonl) : [];
    },
    records: async (key, id) => (await query<never>(sql.records, key, id)).map(toRecord),
    append(key, { cursor, events, lease, checkpoint, records = [], title }) {
      if (!lease && !checkpoint && !records.length && title === undefined)
        return change(sql.appendEvents, key, cursor, events);
      const { standing, state, keep, messages = [] } = checkpoint ?? {};
      const json = (value: unknown) => JSON.stringify(value);
      const head = [title, title?.toLowerCase(), lease?.runId, lease?.ms];
      const snapshot = [json(standing), json(state), keep, messages.map(json)];
      const recorded = [records.map(({ id }) => id), records.map(({ fields }) => json(fields))];
      return change(sql.append, key, cursor, events, ...head, ...snapshot, ...recorded);
    },

    renew: async (runs, ms) =>
      void (await query(
        sql.renew,
        runs.map(({ key }) => key),
        runs.map(({ runId }) => runId),
        ms,
      )),
    askToStop: async (key, runId) => void (await change(sql.askToStop, key, runId)),
    countRuns: async (owner) => (await query<{ count: number }>(sql.countRuns, owner))[0]?.count ?? 0,
    orphans: async (limit) => (await query(sql.orphans, limit)).map(toHead),

    async list({ owner, agentId, archived, search, after, limit }) {
      const { updatedAt = Number.MAX_SAFE_INTEGER, key = "" } = after ?? {};
      return (await query(sql.list, owner, agentId, archived, search.toLowerCase(), updatedAt, key, limit)).map(toHead);
    },
    update: async (key, { title, archived }) =>
      void (await query(sql.update, key, title, title?.toLowerCase(), archived)),
    delete: async (key) => void (await change(sql.delete, key)),
    prune: async (time, limit) => (await query(sql.prune, time, limit)).length,

    watch: (listener) => notices.listen(config, listener),
    async close() {
      await notices.flush();
      if (!pool.ending) await pool.end();
    },
  };
}
