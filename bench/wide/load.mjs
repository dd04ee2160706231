// Loads one process with SQLite: many runs at once, and then many threads one after another.
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { Agent, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { percentile } from "../lib/report.mjs";

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { runs: option("1000"), seconds: option("20"), threads: option("10000") } });
const [runs, seconds, threads] = [values.runs, values.seconds, values.threads].map(Number);
const RATE = 30;
/** Runs start over this long. Delays count from when all are going to when the first ends. */
const RAMP_MS = 4000;

const now = () => performance.timeOrigin + performance.now();
const mb = (bytes) => `${Math.round(bytes / 1e6)} MB`;
const agent = new Agent({ keepAlive: true });

async function withServer(work) {
  const folder = mkdtempSync(join(tmpdir(), "vitrine-"));
  const execArgv = ["--expose-gc", ...process.execArgv];
  const child = fork(new URL("load-process.mjs", import.meta.url), [join(folder, "threads.db")], { execArgv });
  const [port] = await once(child, "message");
  const measure = async (question = "measure") => child.send(question) && (await once(child, "message"))[0];

  /** Resolves at a run's end, and rejects unless every delta came, in order. */
  async function run(n, forwardedProps, onDelta = () => {}) {
    const options = { port, host: "127.0.0.1", path: "/api/copilot/agent/default/run", method: "POST", agent };
    const sent = request({ ...options, headers: { "x-user": `user-${n}` } });
    sent.end(
      JSON.stringify({
        threadId: `t${n}`,
        runId: `r${n}`,
        messages: [{ id: "u", role: "user", content: "Go" }],
        forwardedProps,
      }),
    );
    const [response] = await once(sent, "response");
    let [count, last, rest] = [0, 0, ""];
    response.on("data", (chunk) => {
      const text = rest + chunk.toString("latin1");
      const end = text.lastIndexOf("\n") + 1;
      rest = text.slice(end);
      for (let at = text.indexOf("@"); at >= 0 && at < end; at = text.indexOf("@", at + 1)) {
        const time = Number(text.slice(at + 1, text.indexOf(" ", at)));
        if (time >= last) count++;
        last = time;
        onDelta(time);
      }
    });
    await once(response, "end");
    if (count !== forwardedProps.events) throw new Error(`Run ${n} got ${count} of ${forwardedProps.events} deltas.`);
  }

  await work({ run, measure }).finally(() => child.send("exit"));
  await once(child, "exit");
  rmSync(folder, { recursive: true });
}

if (runs)
  await withServer(async ({ run, measure }) => {
    const from = now() + RAMP_MS + 1000;
    const to = from + seconds * 1000;
    const delays = [];
    const plan = { events: Math.ceil(((to - now()) / 1000) * RATE), everyMs: 1000 / RATE };
    const all = Array.from({ length: runs }, async (_, n) => {
      await sleep((n / runs) * RAMP_MS);
      await run(n, plan, (time) => time >= from && time < to && delays.push(now() - time));
    });
    const [before, after] = await Promise.all([from, to].map((time) => sleep(time - now()).then(() => measure())));
    await Promise.all(all);
    const ranks = [50, 99, 100].map((rank) => `p${rank} ${percentile(delays, rank / 100).toFixed(0)} ms`);
    console.log(
      `${runs} runs, ${Math.round(delays.length / seconds)} events a second. Added delay: ${ranks.join(", ")}`,
    );
    console.log(
      `Peak memory ${mb((await measure()).peak)}, CPU ${Math.round((after.cpuMs - before.cpuMs) / seconds / 10)}% of a core`,
    );
  });

if (threads)
  await withServer(async ({ run, measure }) => {
    let next = 0;
    for (let fifth = 1; fifth <= 5; fifth++) {
      const worker = async () => {
        while (next < (threads * fifth) / 5) await run(next++, { events: 100, everyMs: 0 });
      };
      await Promise.all(Array.from({ length: 20 }, worker));
      const { heapUsed, rss } = await measure("collect");
      console.log(`After ${next} finished threads: heap ${(heapUsed / 1e6).toFixed(1)} MB, resident ${mb(rss)}`);
    }
  });
agent.destroy();
