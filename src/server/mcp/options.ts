import { VitrineError } from "../../protocol/errors.ts";
import { isObject } from "../../protocol/json.ts";

interface ServerBasics {
  /** The server's name to people and models. Stored apps find their server by it, so keep it stable. */
  id: string;
  /** How long a tool call or a read may take. Default: 60 seconds. */
  timeoutMs?: number | undefined;
  /** How long a run waits to connect and list the tools, before it goes on without them. Default: 5 seconds. */
  connectTimeoutMs?: number | undefined;
  /** The tools that `update_ui` may call again to change their views, beside those that the server marks read-only. */
  editable?: readonly string[] | undefined;
}

/** An MCP server that speaks Streamable HTTP. */
export interface HttpMcpServer extends ServerBasics {
  url: string;
  /** Sent with every request. No header of a user's ever is. */
  headers?: Readonly<Record<string, string>> | undefined;
}

/** An MCP server that the runtime starts as a child process. */
export interface StdioMcpServer extends ServerBasics {
  command: string;
  args?: readonly string[] | undefined;
  /** The child inherits only basics such as `PATH` and `HOME`, and gets these as well. */
  env?: Readonly<Record<string, string>> | undefined;
  cwd?: string | undefined;
}

export type McpServerOptions = HttpMcpServer | StdioMcpServer;

/**
 * Gives agents the tools of MCP servers, and shows the views that those tools have.
 *
 * @example mcpApps: { servers: [{ id: "maps", url: "http://127.0.0.1:3001/mcp" }] }
 */
export interface McpAppsOptions {
  servers: readonly McpServerOptions[];
  /** The agents that get the tools. Default: all. */
  agents?: readonly string[];
  /** A second origin on which this runtime also answers. Apps then have it as their own, storage included. */
  sandboxOrigin?: string;
}

/** Past this, a timer fires at once. */
const MAX_DELAY = 2 ** 31 - 1;

const isText = (value: unknown) => typeof value === "string";
const isTexts = (value: unknown) => Array.isArray(value) && value.every(isText);
const isTextMap = (value: unknown) => isObject(value) && Object.values(value).every(isText);
const isDelay = (value: unknown) => typeof value === "number" && value > 0 && value <= MAX_DELAY;
const isHttp = (value: unknown) => isText(value) && /^https?:\/\//i.test(value) && URL.canParse(value);

const FIELDS: Record<string, [isValid: (value: unknown) => boolean, expected: string]> = {
  url: [isHttp, "an absolute http or https URL"],
  headers: [isTextMap, "an object of strings"],
  command: [(value) => isText(value) && value !== "", "the name or path of a program"],
  args: [isTexts, "an array of strings"],
  editable: [isTexts, "an array of tool names"],
  env: [isTextMap, "an object of strings"],
  cwd: [isText, "a path"],
  timeoutMs: [isDelay, "a positive number of milliseconds"],
  connectTimeoutMs: [isDelay, "a positive number of milliseconds"],
};

function misconfigured(problem: string): never {
  throw new VitrineError("invalid_config", `mcpApps.${problem}.`);
}

/** Throws at the first mistake. It never quotes a value, which may be a secret. */
export function checkOptions({ servers, sandboxOrigin }: McpAppsOptions): void {
  if (!Array.isArray(servers)) misconfigured("servers must be an array of { id, url } or { id, command }");
  const ids = new Set<string>();
  for (const [index, server] of (servers as unknown[]).entries()) {
    const at = `servers[${index}]`;
    if (!isObject(server) || !isText(server.id) || !server.id) misconfigured(`${at} needs an id`);
    if (ids.has(server.id)) misconfigured(`${at} repeats the id "${server.id}"`);
    ids.add(server.id);
    if ((server.url === undefined) === (server.command === undefined))
      misconfigured(`${at} needs either a url or a command`);
    for (const [name, [isValid, expected]] of Object.entries(FIELDS))
      if (server[name] !== undefined && !isValid(server[name])) misconfigured(`${at}.${name} must be ${expected}`);
  }
  if (sandboxOrigin !== undefined && !(isHttp(sandboxOrigin) && new URL(sandboxOrigin).origin === sandboxOrigin))
    misconfigured('sandboxOrigin must be an origin with no path, such as "https://sandbox.example.com"');
}

export function isHttpServer(server: McpServerOptions): server is HttpMcpServer {
  return "url" in server && server.url !== undefined;
}
