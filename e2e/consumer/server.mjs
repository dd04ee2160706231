// An app with no optional peer on its server, and the default store.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";

const REPLY = `## Tides\n\n${"High water is at **nine**.\n\n".repeat(3)}| a |\n| - |\n| 1 |\n\n\`\`\`js\nconst end = true;\n\`\`\``;

async function* agent({ threadId, runId }) {
  yield { type: "RUN_STARTED", threadId, runId };
  for (const delta of REPLY.match(/.{1,5}/gs)) {
    yield { type: "TEXT_MESSAGE_CHUNK", messageId: runId, delta };
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  yield { type: "RUN_FINISHED", threadId, runId };
}

const copilot = toNodeListener(new CopilotRuntime({ agents: { default: agent } }));
const server = createServer(async (req, res) => {
  if (req.url.startsWith("/api/")) return copilot(req, res);
  if (!req.url.endsWith(".js"))
    return res.end('<!doctype html><div id="root"></div><script type="module" src="/page.js"></script>');
  res.setHeader("content-type", "text/javascript").end(await readFile(`public${req.url}`));
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}`));
