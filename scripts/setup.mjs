// Makes a fresh clone ready: dependencies, the build and, with --tests, the programs that those run. It skips what is there already.
import { execSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { findChromium, findNginx, findPostgres } from "./programs.mjs";

const run = (command) => execSync(command, { stdio: "inherit" });
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json"))
  run("npm ci --include=dev --ignore-scripts");
run("npm run --silent build");

const PROGRAMS = { chromium: findChromium, postgresql: findPostgres, "nginx-light": findNginx };
const missing = Object.keys(PROGRAMS).filter((name) => process.argv.includes("--tests") && !PROGRAMS[name]());
if (missing.length && process.getuid?.() === 0 && existsSync("/usr/bin/apt-get"))
  run(`apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq ${missing.join(" ")}`);
else {
  if (missing.includes("chromium")) run("npx playwright install chromium");
  const servers = missing.filter((name) => name !== "chromium");
  if (servers.length) throw new Error(`The tests start servers of their own. Install ${servers.join(" and ")} first.`);
}
