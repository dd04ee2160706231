import { coded, VitrineError } from "./errors.ts";
import type { JsonObject } from "./json.ts";

/** A request for one of the runtime's routes, apart from how it travels. */
export interface RouteRequest {
  method: string;
  /** Below the base path, with its query. */
  path: string;
  body?: JsonObject | undefined;
  /** Makes a write conditional on the thread's being there, or has a stream begin after it. */
  cursor?: string | undefined;
}

const PARAM = /:(\w+)/g;

function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch (error) {
    throw coded(error, "invalid_request", "The path has a bad percent-escape.");
  }
}

/** Fills in a pattern such as `/threads/:threadId`. */
export function pathOf(pattern: string, params: JsonObject): string {
  return pattern.replace(PARAM, (_, name: string) => {
    const value = params[name];
    if (typeof value === "string" && /^\P{Cs}+$/u.test(value)) return encodeURIComponent(value);
    throw new VitrineError("invalid_request", `The request must give its ${name} as text.`);
  });
}

/** Makes a function that finds the route for a request, or throws. Routes are named as `GET /threads/:threadId` is. */
export function router<Route>(basePath: string, routes: Record<string, Route>) {
  const table = Object.entries(routes).map(([name, route]) => {
    const [method, path = ""] = name.split(" ");
    return { method, route, pattern: new RegExp(`^${path.replace(PARAM, "(?<$1>[^/]+)")}/?$`) };
  });
  return (method: string, target: string): { route: Route; params: Record<string, string>; query: URLSearchParams } => {
    const [pathname = ""] = target.split("?");
    const path = pathname.slice(basePath.length);
    const fitting = table.filter(({ pattern }) => pathname.startsWith(basePath) && pattern.test(path));
    if (!fitting.length)
      throw new VitrineError("not_found", `No route ${pathname}. The runtime's basePath is "${basePath}".`);
    const found = fitting.find((entry) => entry.method === method);
    if (!found)
      throw new VitrineError(
        "method_not_allowed",
        `${pathname} takes ${fitting.map(({ method }) => method).join(" or ")}.`,
      );
    const parts = Object.entries(found.pattern.exec(path)?.groups ?? {});
    return {
      route: found.route,
      params: Object.fromEntries(parts.map(([name, part]) => [name, decodeSegment(part)])),
      query: new URLSearchParams(target.slice(pathname.length)),
    };
  };
}
