import type { RouteRequest } from "../protocol/router.ts";
import { CURSOR_HEADER } from "../protocol/runtime-wire.ts";
import { toEnvelope } from "../protocol/single-route.ts";
import type { ClientOptions } from "./options.ts";

export type Fetch = NonNullable<ClientOptions["fetch"]>;

/** The options of a client that reaches its runtime by another way than its routes. */
export interface Transport {
  runtimeUrl: string;
  fetch: Fetch;
}

export function transport(
  runtimeUrl: string,
  carry: (request: RouteRequest, init: RequestInit, base: string) => Promise<Response>,
): Transport {
  const base = runtimeUrl.replace(/\/$/, "");
  return {
    runtimeUrl,
    async fetch(url, init) {
      const body = init.body ? JSON.parse(init.body as string) : undefined;
      const cursor = new Headers(init.headers).get(CURSOR_HEADER) ?? undefined;
      return carry({ method: init.method ?? "GET", path: url.slice(base.length), body, cursor }, init, base);
    },
  };
}

/**
 * For a CopilotKit runtime that serves its single-route form alone.
 *
 * @example <CopilotProvider {...overSingleRoute("/api/copilotkit")}>
 */
export function overSingleRoute(runtimeUrl: string, send: Fetch = fetch): Transport {
  return transport(runtimeUrl, (request, init) =>
    send(runtimeUrl, { ...init, method: "POST", body: JSON.stringify(toEnvelope(request)) }),
  );
}
