// The runtime under test. Its agent's deltas are the times at which they were due, so a busy event loop counts against it.
import { createServer } from "node:http";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";

const now = () => performance.timeOrigin + performance.now();

/** One timer for all runs, by the millisecond. */
const due = new Map();
let tick = Math.floor(now());
setInterval(() => {
  for (const end = now(); tick <= end; tick++) {
    for (const resolve of due.get(tick) ?? []) resolve();
    due.delete(tick);
  }
}, 1);
const until = (time) =>
  time >= tick && new Promise((resolve) => due.get(time)?.push(resolve) ?? due.set(time, [resolve]));

async function* agent({ threadId, runId, forwardedProps: { events, everyMs } }) {
  yield { type: "RUN_STARTED", threadId, runId };
  yield { type: "TEXT_MESSAGE_START", messageId: runId };
  for (let n = 0, start = now(); n < events; n++) {
    const time = Math.round(start + n * everyMs);
    await until(time);
    yield { type: "TEXT_MESSAGE_CONTENT", messageId: runId, delta: `@${time} ` };
  }
  yield { type: "TEXT_MESSAGE_END", messageId: runId };
  yield { type: "RUN_FINISHED", threadId, runId };
}

const runtime = new CopilotRuntime({
  agents: { default: agent },
  store: sqliteStore(process.argv[2]),
  identifyUser: ({ headers }) => ({ id: headers.get("x-user") }),
});
const server = createServer(toNodeListener(runtime)).listen(0, "127.0.0.1", 2048, () =>
  process.send(server.address().port),
);

process.on("message", (question) => {
  if (question === "exit") process.exit();
  if (question === "collect") globalThis.gc();
  const { heapUsed, rss } = process.memoryUsage();
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  process.send({ heapUsed, rss, peak: maxRSS * 1024, cpuMs: (userCPUTime + systemCPUTime) / 1000 });
});
