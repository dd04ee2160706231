// A bare pipe: it parses nothing and stores nothing.
import { request } from "node:http";

export default ({ agentUrl }) =>
  (req, res) =>
    req.pipe(
      request(agentUrl, { method: "POST" }, (reply) =>
        reply.pipe(res.writeHead(200, { "content-type": "text/event-stream" })),
      ),
    );
