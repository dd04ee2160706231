import { coded } from "../../protocol/errors.ts";
import type { Message } from "../../protocol/types.ts";
import type { Middleware } from "../agent.ts";
import type { Settings } from "../options.ts";
import { Connection } from "./connection.ts";
import type { McpAppsOptions } from "./options.ts";
import { proxy } from "./proxy.ts";
import { ToolLoop } from "./tool-loop.ts";

/** The runtime's side of MCP Apps. Runs and apps share one connection to each server. */
export class McpApps {
  readonly #servers: readonly Connection[];
  readonly #settings: Settings;

  constructor(options: McpAppsOptions, settings: Settings) {
    this.#servers = options.servers.map((server) => new Connection(server));
    this.#settings = settings;
  }

  /** Gives any agent the servers' tools, and runs those that it calls. */
  readonly middleware: Middleware = (input, next, context) =>
    new ToolLoop(input, context, this.#settings).run(this.#servers, next);

  /** Serves an app in the caller's own `thread`. It never rejects: it gives the MCP result, or `{ error }`. */
  async answer(request: unknown, thread: readonly Message[], signal: AbortSignal): Promise<unknown> {
    try {
      return await proxy(this.#servers, request, thread, signal);
    } catch (error) {
      const failure = coded(error, "mcp_error", "The request failed. The server's log has the details.");
      const appsFault = failure.code === "invalid_request" || failure.code === "invalid_arguments";
      if (!appsFault && !signal.aborted) this.#settings.onError(failure);
      return { error: failure.message };
    }
  }

  /** Closes the connections, and ends the child processes. */
  async close(): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.close()));
  }
}
