// The server race. A case is "cold" or "<concurrent runs>x<deltas>[@<deltas per second>]".
import { parseArgs } from "node:util";
import { fromRoot, loadContestants } from "./lib/contestants.mjs";
import { printMedians, saveJson } from "./lib/report.mjs";
import { runOnServer } from "./lib/server-run.mjs";
import { createWorkload } from "./workloads.mjs";

const { values: options } = parseArgs({
  options: {
    contestants: { type: "string" },
    cases: { type: "string", default: "cold,50x2000,50x2000@200,1x2000,1x20000" },
    rounds: { type: "string", default: "3" },
    seed: { type: "string", default: "1" },
    timeout: { type: "string", default: "120" },
    out: { type: "string", default: fromRoot("results/server.json") },
    profile: { type: "boolean" },
  },
});

const contestants = (await loadContestants(options.contestants)).filter(({ runPath }) => runPath);
const runs = [];

for (let round = 0; round < Number(options.rounds); round++) {
  for (const spec of options.cases.split(",")) {
    const cold = spec === "cold";
    const [concurrency, size, rate = 0] = cold ? [1, 10] : spec.split(/[x@]/).map(Number);
    const workload = createWorkload(`prose:${size}@${rate}`, Number(options.seed));
    for (const contestant of round % 2 ? contestants.toReversed() : contestants) {
      const execArgv = options.profile
        ? [
            "--cpu-prof",
            `--cpu-prof-dir=${fromRoot("results")}`,
            `--cpu-prof-name=${contestant.name}.${spec}.cpuprofile`,
          ]
        : [];
      const result = await runOnServer(contestant, workload, {
        concurrency,
        cold,
        timeoutMs: Number(options.timeout) * 1000,
        execArgv,
      });
      runs.push({ workload: spec, contestant: contestant.name, round, ...result });
      console.error(JSON.stringify(runs.at(-1)));
      saveJson(options.out, { options, runs });
    }
  }
}

printMedians(runs, ["cpuMs", "wallMs", "eventsPerCpuS", "rssMb", "peakRssMb"]);
