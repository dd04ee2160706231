import type { ReadResourceResult } from "@modelcontextprotocol/client";
import { APP_METADATA, MCP_ACTIVITY, type ProxiedRequest, RECALL } from "../../mcp-apps/wire.ts";
import { VitrineError } from "../../protocol/errors.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";
import { callsIn } from "../../protocol/transcript.ts";
import type { Message } from "../../protocol/types.ts";
import type { Connection } from "./connection.ts";
import { isView, isVisibleTo, uiOf, viewOf, withSafeCsp } from "./ui-meta.ts";

/** What a thread holds of a server's apps. */
interface Grant {
  server: Connection;
  /** Whether it has an activity, which only the runtime writes. */
  hasRun: boolean;
  /** The views that its calls name. A client can seed a thread with calls, so these are only claims. */
  claimedViews: unknown[];
}

const NOT_RUN = "Until its tool has run, an app can only load its own view.";

function refuse(reason: string): never {
  throw new VitrineError("invalid_request", reason);
}

function isRequest(value: unknown): value is ProxiedRequest {
  if (!isObject(value)) return false;
  const { serverHash, serverId = "", method, params = {} } = value;
  return [serverHash, serverId, method].every((field) => typeof field === "string") && isObject(params);
}

/** The id decides where there is one: two servers may share a URL, and one may move. */
function names({ serverId, serverHash }: { serverId?: unknown; serverHash?: unknown }, server: Connection): boolean {
  return serverId === undefined ? serverHash === server.hash : serverId === server.id;
}

function grantOf(server: Connection, thread: readonly Message[]): Grant {
  const hasRun = thread.some(
    (message) => message.role === "activity" && message.activityType === MCP_ACTIVITY && names(message.content, server),
  );
  const claimedViews = thread
    .flatMap(callsIn)
    .map(({ metadata }) => metadata?.[APP_METADATA])
    .flatMap((app) => (isObject(app) && names(app, server) ? [app.resourceUri] : []));
  return { server, hasRun, claimedViews };
}

async function callTool(server: Connection, { method, params = {} }: ProxiedRequest, signal: AbortSignal) {
  const { name, arguments: args = {} } = params;
  if (typeof name !== "string" || !isObject(args)) refuse("tools/call takes a name and an object of arguments.");
  const tool = (await server.tools()).find((tool) => tool.name === name);
  if (method === RECALL) {
    if (!(tool && isVisibleTo("model", tool) && viewOf(tool) && server.isEditable(tool)))
      refuse(`The server has no tool "${name}" that an edit may call again.`);
  } else if (!tool || !isVisibleTo("app", tool)) refuse(`The server has no tool "${name}" that an app may call.`);
  return server.request(signal, (client, options) => client.callTool({ name, arguments: args }, options));
}

/** Settles a view's `_meta.ui`. The content's own wins, and its entry in the server's list is the fallback. */
async function withUi(server: Connection, uri: string, view: ReadResourceResult, signal: AbortSignal) {
  const listing = view.contents.every(uiOf)
    ? undefined
    : // A view need not be listed, and without an entry it gets the strictest policy.
      await server.request(signal, (client, options) => client.listResources(undefined, options)).catch(() => {});
  const listed = uiOf(listing?.resources.find((resource) => resource.uri === uri));
  const contents = view.contents.map((content) => {
    const ui = uiOf(content) ?? listed;
    return ui ? { ...content, _meta: { ...content._meta, ui: withSafeCsp(ui) } } : content;
  });
  return { ...view, contents };
}

async function readResource({ server, hasRun, claimedViews }: Grant, { uri }: JsonObject, signal: AbortSignal) {
  if (typeof uri !== "string") refuse("resources/read takes a uri.");
  if (!hasRun && !claimedViews.includes(uri)) refuse(NOT_RUN);
  // A stored app may be the first to use a connection since its server restarted.
  const tools = await server.refresh();
  if (!hasRun && !tools.some((tool) => isVisibleTo("model", tool) && viewOf(tool) === uri)) refuse(NOT_RUN);
  const result = await server.request(signal, (client, options) => client.readResource({ uri }, options));
  return isView(uri) ? withUi(server, uri, result, signal) : result;
}

/** Passes an app's request to its own server, if the caller's thread entitles it to that, and throws if not. */
export async function proxy(
  servers: readonly Connection[],
  request: unknown,
  thread: readonly Message[],
  signal: AbortSignal,
): Promise<unknown> {
  if (!isRequest(request)) refuse("An app's request must be { serverHash, serverId?, method, params? }.");
  const { method, params = {} } = request;
  const grant = servers
    .filter((server) => names(request, server))
    .map((server) => grantOf(server, thread))
    .find(({ hasRun, claimedViews }) => hasRun || claimedViews.length);
  // The same words for a server that does not exist, so that nobody learns which do.
  if (!grant) refuse("This thread has no app of that MCP server.");
  const { server, hasRun } = grant;

  switch (method) {
    case "ping":
      return server.request(signal, (client, options) => client.ping(options));
    case "resources/read":
      return readResource(grant, params, signal);
    case "tools/call":
    case RECALL:
      return hasRun ? callTool(server, request, signal) : refuse(NOT_RUN);
    case "notifications/message":
      if (!hasRun) refuse(NOT_RUN);
      await server.request(signal, (client) => client.notification({ method, params }));
      return {};
    default:
      return refuse("An app may use only tools/call, resources/read, ping and notifications/message.");
  }
}
