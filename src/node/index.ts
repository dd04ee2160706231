import type { IncomingMessage, ServerResponse } from "node:http";
import { pipeline } from "node:stream/promises";
import { Feed } from "../server/feed.ts";

/** Express strips its mount path from `url`, and a body parser leaves what it read in `body`. */
type NodeRequest = IncomingMessage & { originalUrl?: string; body?: unknown };

function bodyOf(req: NodeRequest): unknown {
  if (req.method === "GET" || req.method === "HEAD") return undefined;
  // A body that is refused half read must not take the socket with it, or the refusal would never arrive.
  if (!req.readableEnded) return req.iterator({ destroyOnReturn: false });
  return typeof req.body === "string" || req.body instanceof Uint8Array ? req.body : JSON.stringify(req.body);
}

function toRequest(req: NodeRequest): Request {
  const headers = Object.entries(req.headers).filter(([name]) => !name.startsWith(":"));
  const origin = `${"encrypted" in req.socket ? "https" : "http"}://${req.headers.host ?? "localhost"}`;
  const init = { method: req.method, headers, body: bodyOf(req), duplex: "half" };
  return new Request(new URL(origin).origin + (req.originalUrl ?? req.url), init as RequestInit);
}

async function send(response: Response, res: ServerResponse): Promise<void> {
  for (const [name, value] of response.headers) res.setHeader(name, value);
  res.writeHead(response.status).flushHeaders();
  const feed = Feed.of(response);
  if (!feed) return pipeline(response.body ?? [], res);
  res.on("drain", feed.resume).on("close", feed.cancel);
  if (res.destroyed) feed.cancel();
  else feed.divert({ write: (text) => res.write(text), end: () => res.end() });
}

/**
 * A runtime as a request listener for `node:http` or Express.
 *
 * @example createServer(toNodeListener(runtime)).listen(3000);
 */
export function toNodeListener(runtime: {
  fetch(request: Request): Promise<Response>;
}): (req: IncomingMessage, res: ServerResponse) => Promise<void> {
  return async (req, res) => {
    try {
      await send(await runtime.fetch(toRequest(req)), res);
      req.resume();
    } catch {
      // The request line or a header was not one that Fetch can hold, or the reader left.
      if (res.headersSent) res.destroy();
      else res.writeHead(400).end();
    }
  };
}
