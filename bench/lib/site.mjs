// One loopback origin: /agent is the replay, /runtime (or /api/chat) is the contestant's server, the rest is its page.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { extname, join } from "node:path";
import { pipeline } from "node:stream";

const TYPES = { ".js": "text/javascript", ".css": "text/css", ".html": "text/html" };

export async function startSite(replay, directory) {
  const site = { runtimePort: 0, runtimeBytes: 0 };

  function forward(req, res) {
    const { url: path, method, headers } = req;
    const upstream = request({ host: "127.0.0.1", port: site.runtimePort, path, method, headers }, (reply) => {
      res.writeHead(reply.statusCode, reply.headers);
      reply.on("data", (chunk) => (site.runtimeBytes += chunk.length));
      pipeline(reply, res, () => {});
    });
    pipeline(req, upstream, (error) => error && res.destroy());
    upstream.on("error", () => res.destroy());
  }

  async function route(req, res) {
    const { pathname } = new URL(req.url, site.url);
    if (pathname === "/agent") return replay.handle(req, res);
    if (pathname.startsWith("/runtime") || pathname === "/api/chat") return forward(req, res);
    const body = await readFile(join(directory, pathname));
    res.writeHead(200, { "content-type": TYPES[extname(pathname)] ?? "application/octet-stream" }).end(body);
  }

  const server = createServer((req, res) =>
    route(req, res).catch(() => (res.headersSent ? res.destroy() : res.writeHead(404).end())),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${server.address().port}`;
  site.close = () => server.close().closeAllConnections();
  return site;
}
