// One contestant, one workload, one fresh page.
import { writeFileSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { openPage } from "./browser.mjs";
import { fromRoot } from "./contestants.mjs";
import { findFault, probe } from "./probe.mjs";
import { createReplay } from "./replay-server.mjs";
import { percentile } from "./report.mjs";
import { startRuntime } from "./runtime.mjs";
import { startSite } from "./site.mjs";
import { printTrace, startTrace } from "./trace.mjs";

// Waits (3 s at most) until the main thread is nearly idle, so that deferred work is counted.
async function settle(metrics) {
  let last = await metrics();
  for (let i = 0; i < 12; i++) {
    await sleep(250);
    const before = last;
    last = await metrics();
    if (last.cpuMs - before.cpuMs < 20) break;
  }
  return last;
}

// For each sentinel: from the event that completed it to its (or a later one's) arrival in the DOM.
const lags = (marks, sentAt, sightings) =>
  marks.map((event, n) => sightings.find(([highest]) => highest >= n)[1] - sentAt[event]);

export async function runInBrowser(browser, contestant, workload, { timeoutMs, profile, trace, screenshot }) {
  const gate = Promise.withResolvers();
  const replay = createReplay(workload, { gate: gate.promise });
  const site = await startSite(replay, fromRoot(`dist/${contestant.name}`));
  const runtime = contestant.needsServer && (await startRuntime(contestant, `${site.url}/agent`, workload.name));
  site.runtimePort = runtime?.port;
  const { page, cdp, metrics, renderers } = await openPage(browser);
  const frameSightings = [];
  const errors = [];
  const last = workload.marks.length - 1;
  const stop = new AbortController();
  const until = async (test) => {
    while (!(await test())) await sleep(200, null, { signal: stop.signal });
  };
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => {
    const [word, ...numbers] = message.text().split(" ");
    if (word === "sighting") frameSightings.push(numbers.map(Number));
  });

  // A new iframe sometimes loads before the probe is attached. Polling then gives an upper bound.
  async function frameIsComplete() {
    if (frameSightings.some(([highest]) => highest === last)) return true;
    const frame = page.frames().at(-1);
    const fault =
      frame === page.mainFrame() || (await frame.evaluate(findFault, { expect: workload.expect }).catch(() => "gone"));
    return !fault && frameSightings.push([last, Date.now()]);
  }

  async function prepare() {
    await page.addInitScript(probe);
    await page.goto(`${site.url}/index.html?workload=${workload.name}`);
    await page.fill("textarea", "Go");
    const booted = await settle(metrics);
    await page.press("textarea", "Enter");
    await until(() => replay.started);
    if (workload.ready)
      await until(() => page.evaluate((text) => document.body.textContent.includes(text), workload.ready));
    const prepared = await settle(metrics);
    await page.evaluate(() => (__race.longestTask = 0));
    return { booted, prepared };
  }

  async function measure({ booted, prepared }) {
    const [renderersBefore, serverBefore] = [await renderers(), await runtime?.usage()];
    const bytesBefore = site.runtimeBytes;
    if (profile) await cdp.send("Profiler.enable").then(() => cdp.send("Profiler.start"));
    if (trace) await startTrace(browser, page);
    gate.resolve();
    await until(() => replay.sentAt.length === workload.events.length);
    await until(workload.inFrame ? frameIsComplete : async () => (await page.evaluate(() => __race.highest)) === last);
    const done = await settle(metrics);
    const [renderersAfter, serverAfter] = [await renderers(), await runtime?.usage()];
    if (profile) writeFileSync(profile, JSON.stringify((await cdp.send("Profiler.stop")).profile));

    if (trace) await printTrace(browser);

    const seen = await page.evaluate(() => __race);
    const sightings = workload.inFrame ? frameSightings : seen.sightings;
    const lag = lags(workload.marks, replay.sentAt, sightings);
    const frame = workload.inFrame ? page.frames().at(-1) : page;
    const failed = await frame.evaluate(findFault, {
      expect: workload.expect,
      elements: contestant.plainText ? {} : workload.elements,
    });
    if (screenshot) await page.screenshot({ path: screenshot });
    await cdp.send("HeapProfiler.collectGarbage");
    return {
      failed,
      cpuMs: done.cpuMs - prepared.cpuMs,
      layoutMs: done.layoutMs - prepared.layoutMs,
      renderersMs: [...renderersAfter].reduce((sum, [id, ms]) => sum + ms - (renderersBefore.get(id) ?? 0), 0),
      longestMs: seen.longestTask,
      lagP50: percentile(lag, 0.5),
      lagP95: percentile(lag, 0.95),
      tailMs: lag.at(-1),
      steps: sightings.length,
      heapMb: (await metrics()).heapMb,
      bootMs: booted.cpuMs,
      setupMs: prepared.cpuMs - booted.cpuMs,
      serverMs: runtime && serverAfter.cpuMs - serverBefore.cpuMs,
      wireKb: (runtime ? site.runtimeBytes - bytesBefore : replay.bytes) / 1000,
      iframes: seen.iframes,
    };
  }

  const within = (ms, promise, failure) =>
    Promise.race([promise, sleep(ms, null, { signal: stop.signal }).then(() => Promise.reject(new Error(failure)))]);

  try {
    const start = await within(60_000, prepare(), "not ready after 60 s");
    const streamMs = workload.rate ? (workload.events.length * 1000) / workload.rate : 0;
    const result = await within(
      streamMs + timeoutMs,
      measure(start),
      `unfinished ${timeoutMs / 1000} s after the last event`,
    );
    return { ...result, errors, load: loadavg()[0] };
  } catch (error) {
    if (screenshot) await page.screenshot({ path: screenshot, timeout: 5000 }).catch(() => {});
    return { failed: error.message.split("\n")[0], errors, load: loadavg()[0] };
  } finally {
    stop.abort();
    runtime?.stop();
    site.close();
    await page.context().close();
  }
}
