import type { Client, Transport } from "@modelcontextprotocol/client";
import { VitrineError } from "../../protocol/errors.ts";
import { VERSION } from "../../protocol/version.ts";
import { isHttpServer, type McpServerOptions } from "./options.ts";

const PACKAGE = "@modelcontextprotocol/client";
const UI_EXTENSION = { "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] } };

async function load<Module>(name: string): Promise<Module> {
  try {
    // Hidden from bundlers, which would fail the build of everyone who has not installed it.
    return await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
  } catch (cause) {
    const remedy = `Run "npm install ${PACKAGE}", and keep it in node_modules if your server is bundled.`;
    throw new VitrineError("invalid_config", `mcpApps could not load the package ${PACKAGE}. ${remedy}`, { cause });
  }
}

/** The official client and a transport to a server, neither yet started. */
export async function createClient(server: McpServerOptions): Promise<{ client: Client; transport: Transport }> {
  const sdk = await load<typeof import("@modelcontextprotocol/client")>(PACKAGE);
  const client = new sdk.Client({ name: "vitrine", version: VERSION }, { capabilities: { extensions: UI_EXTENSION } });
  if (isHttpServer(server)) {
    const requestInit = { headers: { ...server.headers } };
    return { client, transport: new sdk.StreamableHTTPClientTransport(new URL(server.url), { requestInit }) };
  }
  const stdio = await load<typeof import("@modelcontextprotocol/client/stdio")>(`${PACKAGE}/stdio`);
  const { command, args = [], env, cwd } = server;
  return { client, transport: new stdio.StdioClientTransport({ command, args: [...args], env, cwd }) };
}

const codeOf = (error: unknown) => (error instanceof Error && "code" in error ? error.code : undefined);

export const isTimeout = (error: unknown): boolean => codeOf(error) === "REQUEST_TIMEOUT";

/** Whether the server refused a request's parameters, in words that are meant for whoever chose them. */
export const isInvalidParams = (error: unknown): error is Error => codeOf(error) === -32602;
