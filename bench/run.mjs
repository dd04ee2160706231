// Sets the benchmarks up, and runs them all, or one with its own flags. See README.md.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { installLockedPackages } from "../interop/tools.mjs";
import manifest from "../package.json" with { type: "json" };
import { fromRoot } from "./lib/contestants.mjs";

const PEERS = "copilotkit,copilotkit-throttled,assistant-ui,assistant-ui-tuned,vercel,vercel-throttled,a2ui-react";
/** Neither these sizes nor the seed below were used in tuning. */
const WORKLOADS = "markdown:23000,tool-args:90000,long-thread:700,state:900000,sandbox:27000,a2ui:1200";
const INTERFACES = "vitrine,vitrine-vue,vitrine-angular,vitrine-element,vitrine-graphql";
const STREAMS = "markdown:2000@100,markdown@0,markdown:200000@0,fence,table,paragraph,tool-args:1000000@0";

const PARTS = {
  race: ["race.mjs", "--contestants", `floor,vitrine,${PEERS}`, "--workloads", WORKLOADS, "--seed", "47"],
  server: ["race-server.mjs", "--cases", "cold,50x2000", "--seed", "47"],
  sizes: ["sizes.mjs"],
  streams: ["race.mjs", "--contestants", INTERFACES, "--workloads", STREAMS, "--rounds", "1"],
  pages: ["wide/pages.mjs"],
  headless: ["wide/headless.mjs"],
  edit: ["wide/edit.mjs"],
  load: ["wide/load.mjs"],
};

const [name, ...flags] = process.argv.slice(2);
if (name && !PARTS[name]) throw new Error(`No benchmark "${name}". There are: ${Object.keys(PARTS).join(", ")}.`);

installLockedPackages(fromRoot(""));
// A copy, so that it shares the contestants' React.
const copy = fromRoot("node_modules/vitrine");
rmSync(copy, { recursive: true, force: true });
for (const path of ["dist", "package.json"]) cpSync(fromRoot(`../${path}`), `${copy}/${path}`, { recursive: true });
// With its own dependencies, and not the versions of them that a peer has brought.
for (const name of Object.keys(manifest.dependencies)) {
  mkdirSync(dirname(`${copy}/node_modules/${name}`), { recursive: true });
  symlinkSync(fromRoot(`../node_modules/${name}`), `${copy}/node_modules/${name}`);
}
mkdirSync(fromRoot("results"), { recursive: true });
for (const args of name ? [PARTS[name]] : Object.values(PARTS))
  execFileSync(process.execPath, [...args, ...flags], { cwd: fromRoot(""), stdio: "inherit" });
