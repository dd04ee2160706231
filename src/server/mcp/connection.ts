import type { Client, RequestOptions, Tool } from "@modelcontextprotocol/client";
import { coded, VitrineError } from "../../protocol/errors.ts";
import { isHttpServer, type McpServerOptions } from "./options.ts";
import { createClient, isInvalidParams, isTimeout } from "./sdk.ts";

const TIMEOUT_MS = 60_000;
const CONNECT_TIMEOUT_MS = 5000;
const MIN_BACK_OFF_MS = 1000;
/** A server is left alone for this many times as long as it took to fail, so one that hangs delays few runs. */
const BACK_OFF_FACTOR = 4;

/** The hash by which AG-UI's middleware names a server. Web Crypto has no MD5, and without one the id serves. */
function hashOf(server: McpServerOptions): string {
  const identity = isHttpServer(server) ? { type: "http", url: server.url } : { type: "stdio", id: server.id };
  try {
    return process.getBuiltinModule("node:crypto").createHash("md5").update(JSON.stringify(identity)).digest("hex");
  } catch {
    return server.id;
  }
}

/** The one connection to an MCP server, made on first use and again after a loss. Its errors are safe to show. */
export class Connection {
  readonly id: string;
  readonly hash: string;
  readonly #options: McpServerOptions;
  readonly #connectTimeout: number;
  readonly #closing = new Set<Promise<void>>();
  #client: Client | undefined;
  #tools: Tool[] | undefined;
  #listing: Promise<Tool[]> | undefined;
  #down: { error: VitrineError; until: number } | undefined;
  #requests = 0;
  #closed = false;

  constructor(options: McpServerOptions) {
    this.id = options.id;
    this.hash = hashOf(options);
    this.#options = options;
    this.#connectTimeout = options.connectTimeoutMs ?? CONNECT_TIMEOUT_MS;
  }

  /** Asks for the tools afresh. Over HTTP, nothing else tells that a server has gone or has forgotten our session. */
  async refresh(): Promise<Tool[]> {
    if (this.#down && Date.now() < this.#down.until) throw this.#down.error;
    const began = Date.now();
    this.#listing ??= this.#list()
      .catch((cause) => {
        const error = coded(cause, "mcp_error", `The MCP server "${this.id}" cannot be reached.`);
        this.#down = { error, until: Date.now() + Math.max(MIN_BACK_OFF_MS, BACK_OFF_FACTOR * (Date.now() - began)) };
        throw error;
      })
      .finally(() => {
        this.#listing = undefined;
      });
    return this.#listing;
  }

  /** The tools as last listed, unless the server has since said that they changed. */
  async tools(): Promise<Tool[]> {
    return this.#tools ?? this.refresh();
  }

  /** Whether calling a tool again, to change its view, is known to do no harm. */
  isEditable({ name, annotations }: Tool): boolean {
    return annotations?.readOnlyHint === true || (this.#options.editable?.includes(name) ?? false);
  }

  /** Sends a request once. It is never repeated, since one that failed may still have taken effect. */
  async request<T>(signal: AbortSignal, send: (client: Client, options: RequestOptions) => Promise<T>): Promise<T> {
    if (!this.#tools) await this.refresh();
    const timeout = this.#options.timeoutMs ?? TIMEOUT_MS;
    this.#requests++;
    try {
      if (!this.#client) throw new Error("The connection was lost.");
      return await send(this.#client, { signal, timeout });
    } catch (cause) {
      if (isInvalidParams(cause)) throw new VitrineError("invalid_arguments", cause.message, { cause });
      const problem = isTimeout(cause) ? `did not answer within ${timeout} ms` : "failed to answer";
      throw coded(cause, "mcp_error", `The MCP server "${this.id}" ${problem}: outcome unknown.`);
    } finally {
      this.#requests--;
    }
  }

  /** Resolves once any child process has ended. */
  async close(): Promise<void> {
    this.#closed = true;
    if (this.#client) this.#drop(this.#client);
    await Promise.all(this.#closing);
  }

  async #list(): Promise<Tool[]> {
    const known = this.#client;
    const client = known ?? (await this.#connect());
    try {
      const { tools } = await client.listTools(undefined, { timeout: this.#connectTimeout, cacheMode: "refresh" });
      if (client === this.#client) this.#tools = tools;
      return tools;
    } catch (error) {
      // A server that is slow may only be busy with someone's call.
      if (!(isTimeout(error) && this.#requests)) this.#drop(client);
      if (known && !isTimeout(error)) return this.#list();
      throw error;
    }
  }

  async #connect(): Promise<Client> {
    const { client, transport } = await createClient(this.#options);
    if (this.#closed) throw new Error("The runtime is closed.");
    this.#client = client;
    client.setNotificationHandler("notifications/tools/list_changed", () => {
      this.#tools = undefined;
    });
    // The client's own timeout covers only the first message of the handshake.
    const deadline = AbortSignal.timeout(this.#connectTimeout);
    const late = new Promise((_, reject) => deadline.addEventListener("abort", () => reject(deadline.reason)));
    await Promise.race([client.connect(transport), late]).catch((error) => {
      this.#drop(client);
      throw error;
    });
    client.onclose = () => this.#drop(client);
    this.#watch(client);
    return client;
  }

  /** A broken HTTP stream closes nothing, and its call would wait out the timeout. A ping tells if all is lost. */
  #watch(client: Client): void {
    client.onerror = async () => {
      client.onerror = undefined;
      await client.ping({ timeout: this.#connectTimeout }).catch((error) => isTimeout(error) || this.#drop(client));
      if (client === this.#client) this.#watch(client);
    };
  }

  #drop(client: Client): void {
    if (client !== this.#client) return;
    this.#client = this.#tools = undefined;
    const forget = () => void this.#closing.delete(closing);
    const closing: Promise<void> = client.close().then(forget, forget);
    this.#closing.add(closing);
  }
}
