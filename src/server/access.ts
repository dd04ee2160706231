import { VitrineError } from "../protocol/errors.ts";
import { CURSOR_HEADER, VISITOR_HEADER } from "../protocol/runtime-wire.ts";
import type { User } from "./agent.ts";
import type { RuntimeOptions } from "./options.ts";

/** Who is calling. A caller with no `owner` can run an agent, but has no threads. */
export interface Caller {
  owner?: string;
  user?: User | undefined;
}

const MIN_SECRET_LENGTH = 32;

export async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
  return new Uint8Array(digest).toHex();
}

const USER = "user:";

export function ownerOf(user: User | null): string {
  // A user without an id would share their threads with every other such user.
  const id = typeof user?.id === "number" ? String(user.id) : user?.id;
  if (!id || typeof id !== "string") throw new VitrineError("unauthorized", "You are not signed in.");
  return USER + id;
}

export const userIdOf = (owner: string): string | undefined =>
  owner.startsWith(USER) ? owner.slice(USER.length) : undefined;

export async function identify(request: Request, identifyUser: RuntimeOptions["identifyUser"]): Promise<Caller> {
  if (identifyUser) {
    const user = await identifyUser(request);
    return { owner: ownerOf(user), user: user as User };
  }
  const secret = request.headers.get(VISITOR_HEADER);
  if (secret === null) return {};
  if (secret.length < MIN_SECRET_LENGTH) {
    throw new VitrineError(
      "invalid_request",
      `The ${VISITOR_HEADER} header must hold ${MIN_SECRET_LENGTH} or more random characters.`,
    );
  }
  // Only a hash is stored, so that a copy of the database lets nobody in.
  return { owner: `visitor:${await sha256(secret)}` };
}

function isSameOrigin({ headers, url }: Request, origin: string): boolean {
  // The browser's own word holds behind any proxy. It is missing only on plain HTTP.
  const site = headers.get("sec-fetch-site");
  if (site) return site === "same-origin";
  const hosts = [headers.get("x-forwarded-host"), headers.get("host"), new URL(url).host];
  return URL.canParse(origin) && hosts.includes(new URL(origin).host);
}

/** The CORS headers for a request. Throws if it comes from a page on an origin that is not listed. */
export function corsHeaders(request: Request, cors: RuntimeOptions["cors"]): Record<string, string> {
  const origin = request.headers.get("origin");
  if (origin === null || isSameOrigin(request, origin)) return {};
  if (!cors?.origins.includes(origin)) {
    throw new VitrineError(
      "forbidden_origin",
      `Pages on ${origin} may not call this runtime. List the origin in cors.origins.`,
    );
  }
  return {
    "access-control-allow-origin": origin,
    "access-control-expose-headers": CURSOR_HEADER,
    vary: "origin",
    ...(cors.credentials && { "access-control-allow-credentials": "true" }),
    ...(request.method === "OPTIONS" && {
      "access-control-allow-methods": "GET, POST, PATCH, DELETE",
      "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
      "access-control-max-age": "600",
    }),
  };
}
