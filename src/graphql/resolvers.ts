import { VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { pathOf, type RouteRequest } from "../protocol/router.ts";
import { CURSOR_HEADER } from "../protocol/runtime-wire.ts";
import { NO_LIMITS, readSse } from "../protocol/sse.ts";
import type { EndpointCall } from "../server/endpoint.ts";
import { type Batch, OPERATIONS, type Operation } from "./operations.ts";

/** Aliases would otherwise let one small request do the work of hundreds. */
const MAX_FIELDS = 10;

function requestOf({ route, args = {}, body = {} }: Operation, given: JsonObject): RouteRequest {
  const [method = "", pattern = ""] = route.split(" ");
  const pick = (names: object) => Object.entries(given).filter(([name, value]) => name in names && value !== null);
  const query = pick(args).filter(
    ([name, value]) => name !== "after" && value !== false && !route.includes(`:${name}`),
  );
  const content = "input" in body ? given.input : Object.fromEntries(pick(body));
  if (!isObject(content)) throw new VitrineError("invalid_request", "The input must be an AG-UI RunAgentInput.");
  return {
    method,
    path: `${pathOf(pattern, given)}?${new URLSearchParams(query as [string, string][])}`,
    body: content,
    cursor: (given.after as string | null) ?? undefined,
  };
}

async function* batchesOf(name: string, response: Response, signal: AbortSignal) {
  const batch = (events: unknown[], cursor: string | null): Record<string, Batch> => ({ [name]: { events, cursor } });
  const stream = new Response(response.body?.pipeThrough(new TransformStream(), { signal }));
  yield batch([], response.headers.get(CURSOR_HEADER));
  for await (const { values, id, covered } of readSse(stream, NO_LIMITS)) {
    if (id !== undefined) yield batch(values.splice(0, covered), id);
    if (values.length) yield batch(values, null);
  }
}

/** The root fields for one request. `signal` ends its subscription. */
export function resolversFor({ ask }: EndpointCall, signal: AbortSignal): JsonObject {
  let fields = 0;
  const resolver = (name: string, operation: Operation) => async (args: JsonObject) => {
    if (++fields > MAX_FIELDS)
      throw new VitrineError("limit_exceeded", `An operation may have at most ${MAX_FIELDS} root fields.`);
    const response = await ask(requestOf(operation, args));
    if (response.ok && operation.kind === "subscription") return batchesOf(name, response, signal);
    const answer = response.body ? await response.json() : { cursor: response.headers.get(CURSOR_HEADER) };
    if (response.ok) return answer;
    throw new VitrineError(answer.code, answer.message);
  };
  return Object.fromEntries(Object.entries(OPERATIONS).map(([name, operation]) => [name, resolver(name, operation)]));
}
