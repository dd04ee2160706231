// The browser race: contestants x workloads, interleaved within each round.
import { parseArgs } from "node:util";
import { launch } from "./lib/browser.mjs";
import { runInBrowser } from "./lib/browser-run.mjs";
import { buildPage } from "./lib/bundle.mjs";
import { fromRoot, loadContestants } from "./lib/contestants.mjs";
import { printMedians, saveJson } from "./lib/report.mjs";
import { createWorkload } from "./workloads.mjs";

const { values: options } = parseArgs({
  options: {
    contestants: { type: "string" },
    workloads: { type: "string", default: "markdown,tool-args,long-thread,state,sandbox,a2ui" },
    rounds: { type: "string", default: "3" },
    seed: { type: "string", default: "1" },
    timeout: { type: "string", default: "120" },
    out: { type: "string", default: fromRoot("results/browser.json") },
    profile: { type: "boolean" },
    trace: { type: "boolean" },
    screenshot: { type: "boolean" },
  },
});

const contestants = await loadContestants(options.contestants);
for (const contestant of contestants) await buildPage(contestant);
const browser = await launch();
const runs = [];
const save = () => saveJson(options.out, { chromium: browser.version(), options, runs });
save();

for (let round = 0; round < Number(options.rounds); round++) {
  for (const spec of options.workloads.split(",")) {
    const workload = createWorkload(spec, Number(options.seed));
    const able = contestants.filter(({ workloads }) => workloads.includes(workload.name));
    for (const contestant of round % 2 ? able.toReversed() : able) {
      const file = (extension) => fromRoot(`results/${contestant.name}.${spec.replace(":", "-")}.${extension}`);
      const result = await runInBrowser(browser, contestant, workload, {
        timeoutMs: Number(options.timeout) * 1000,
        profile: options.profile && file("cpuprofile"),
        trace: options.trace,
        screenshot: options.screenshot && file("png"),
      });
      runs.push({ workload: spec, contestant: contestant.name, round, ...result });
      console.error(
        JSON.stringify(runs.at(-1), (_, value) => (typeof value === "number" ? Math.round(value * 10) / 10 : value)),
      );
      save();
    }
  }
}

await browser.close();
printMedians(runs, [
  "cpuMs",
  "renderersMs",
  "longestMs",
  "lagP50",
  "lagP95",
  "tailMs",
  "steps",
  "heapMb",
  "setupMs",
  "serverMs",
  "wireKb",
  "iframes",
]);
