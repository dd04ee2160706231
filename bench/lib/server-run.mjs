// One contestant's runtime, in a fresh process, relaying concurrent runs from the replay server.
import { randomUUID } from "node:crypto";
import { loadavg } from "node:os";
import { createReplay } from "./replay-server.mjs";
import { startRuntime } from "./runtime.mjs";
import { startSite } from "./site.mjs";

const textOf = (events) => events.map((event) => (event.type === "TEXT_MESSAGE_CONTENT" ? event.delta : "")).join("");

// A runtime may merge deltas, but the text must arrive whole and the run must finish.
async function relayOne(url, expected, timeoutMs) {
  const messages = [{ id: randomUUID(), role: "user", content: "Go" }];
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "text/event-stream" },
    body: JSON.stringify({
      threadId: randomUUID(),
      runId: randomUUID(),
      messages,
      state: {},
      tools: [],
      context: [],
      forwardedProps: {},
    }),
    signal: AbortSignal.timeout(timeoutMs),
  });
  const lines = (await response.text()).split("\n").filter((line) => line.startsWith("data:"));
  const events = lines.map((line) => JSON.parse(line.slice(5)));
  if (textOf(events) !== expected || events.at(-1)?.type !== "RUN_FINISHED")
    throw new Error(`wrong stream (HTTP ${response.status})`);
}

// `cold` counts from the start of the process. Otherwise one run of the workload warms it up first.
export async function runOnServer(contestant, workload, { concurrency, cold, timeoutMs, execArgv }) {
  const site = await startSite(createReplay(workload, { runs: Infinity }));
  const expected = textOf(workload.events);
  let start = performance.now();
  const runtime = await startRuntime(contestant, `${site.url}/agent`, workload.name, execArgv);
  const relay = () => relayOne(`http://127.0.0.1:${runtime.port}${contestant.runPath}`, expected, timeoutMs);
  try {
    let before = { cpuMs: 0 };
    if (!cold) {
      await relay();
      before = await runtime.usage();
      start = performance.now();
    }
    await Promise.all(Array.from({ length: concurrency }, relay));
    const wallMs = performance.now() - start;
    const after = await runtime.usage();
    const cpuMs = after.cpuMs - before.cpuMs;
    const eventsPerCpuS = cold ? undefined : (concurrency * workload.events.length * 1000) / cpuMs;
    return { ...after, cpuMs, wallMs, eventsPerCpuS, load: loadavg()[0] };
  } catch (error) {
    return { failed: error.message };
  } finally {
    runtime.stop();
    site.close();
  }
}
