import type { JsonObject } from "../protocol/json.ts";
import type { RouteRequest } from "../protocol/router.ts";
import { fromEnvelope } from "../protocol/single-route.ts";

/** A POST that has passed the runtime's checks of origin, identity and size. */
export interface EndpointCall {
  request: Request;
  body: JsonObject;
  heartbeatMs: number;
  /** Asks a route of the runtime as this caller. It never rejects: a failure is a response with `{ code, message }`. */
  ask(request: RouteRequest): Promise<Response>;
}

/** Another protocol in front of the runtime's routes. It can reach only what its caller can. */
export interface Endpoint {
  /** Below the base path, such as `/graphql`. */
  path: string;
  handle(call: EndpointCall): Promise<Response>;
}

export const SINGLE_ROUTE: Endpoint = { path: "", handle: ({ body, ask }) => ask(fromEnvelope(body)) };
