// CopilotKit's single-route form, in which every request is a POST of `{ method, params, body }` to the base path.
import { VitrineError } from "./errors.ts";
import { isObject, type JsonObject, own } from "./json.ts";
import { pathOf, type RouteRequest, router } from "./router.ts";

const ROUTES: Record<string, string> = {
  info: "GET /info",
  "agent/run": "POST /agent/:agentId/run",
  "agent/connect": "POST /agent/:agentId/connect",
  "agent/suggest": "POST /agent/:agentId/suggest",
  "agent/stop": "POST /agent/:agentId/stop/:threadId",
  transcribe: "POST /transcribe",
};

/** Stands for any other route. */
const RESOURCE = "resource/request";

export function fromEnvelope({ method: name, params: given, body: content }: JsonObject): RouteRequest {
  const [params = {}, body] = [given, content].map((value) => (isObject(value) ? value : undefined));
  if (name === RESOURCE) return { method: String(params.httpMethod).toUpperCase(), path: String(params.path), body };
  const [method, pattern] = own(ROUTES, String(name))?.split(" ") ?? [];
  if (method && pattern) return { method, path: `${pathOf(pattern, params)}?${params.query ?? ""}`, body };
  const names = [...Object.keys(ROUTES), RESOURCE].join(", ");
  throw new VitrineError("invalid_request", `A POST to the base path must name a method: ${names}.`);
}

/** `params.query` is ours. It lets our client say which page it wants, and CopilotKit ignores it. */
export function toEnvelope({ method, path, body }: RouteRequest): JsonObject {
  try {
    const names = Object.fromEntries(Object.entries(ROUTES).map(([name, route]) => [route, name]));
    const { route, params, query } = router("", names)(method, path);
    return { method: route, params: { ...params, query: String(query) }, body };
  } catch {
    return { method: RESOURCE, params: { path, httpMethod: method }, body };
  }
}
