import pg from "pg";
import { tryParse } from "../protocol/json.ts";
import { randomId } from "../protocol/random-id.ts";

type Listener = (keys?: readonly string[]) => void;

/** Notices are gathered for this long, since each takes a lock that the whole database shares. */
const GATHER_MS = 10;
/** PostgreSQL takes 8,000. */
const MAX_BYTES = 7900;
const RECONNECT_MS = 1000;

/** Tells the other instances which threads have changed, and hears the same of them. A notice may be lost. */
export class Notices {
  readonly #id = randomId();
  readonly #pool: pg.Pool;
  readonly #channel: string;
  readonly #changed = new Set<string>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(pool: pg.Pool, channel: string) {
    this.#pool = pool;
    this.#channel = channel;
  }

  tell(key: string): void {
    this.#changed.add(key);
    this.#timer ??= setTimeout(() => this.flush(), GATHER_MS);
  }

  async flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#changed.size) return;
    const full = JSON.stringify({ from: this.#id, keys: [...this.#changed] });
    this.#changed.clear();
    const payload = Buffer.byteLength(full) > MAX_BYTES ? JSON.stringify({ from: this.#id }) : full;
    await this.#pool.query("SELECT pg_notify($1, $2)", [this.#channel, payload]).catch(() => {});
  }

  /** Listens on a connection of its own, and on another whenever that is lost. */
  listen(config: pg.ClientConfig, listener: Listener): () => void {
    let client: pg.Client;
    let isOver = false;
    const connect = async () => {
      if (isOver) return;
      client = new pg.Client(config)
        .on("error", () => {})
        .on("end", () => setTimeout(connect, RECONNECT_MS).unref())
        .on("notification", ({ payload = "" }) => {
          const { from, keys } = (tryParse(payload) ?? {}) as { from?: string; keys?: string[] };
          if (from !== this.#id) listener(Array.isArray(keys) ? keys : undefined);
        });
      try {
        await client.connect();
        await client.query(`LISTEN ${pg.escapeIdentifier(this.#channel)}`);
        listener();
      } catch {
        void client.end();
      }
    };
    void connect();
    return () => {
      isOver = true;
      void client.end();
    };
  }
}
