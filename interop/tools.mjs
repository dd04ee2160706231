// Installs the programs and packages that only the interop tests and the benchmarks need, each on first use.
import { execFileSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";

const WORKERD_VERSION = "1.20270101.1";

const resolveToolPath = (path) => join(import.meta.dirname, ".tools", path);
const runCommand = (command, ...args) => execFileSync(command, args, { stdio: "inherit" });
const getModifiedTime = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Returns the path of `uv`, from PyPI. */
export function installUv() {
  const prefix = resolveToolPath("uv");
  const program = join(prefix, "bin/uv");
  if (!existsSync(program))
    runCommand("python3", "-m", "pip", "install", "--quiet", "--root-user-action=ignore", "--target", prefix, "uv");
  return program;
}

/** Returns the path of a Python interpreter from conda-forge. `version` is a minor version, such as "3.15". */
export function installPython(version) {
  const prefix = resolveToolPath(`python-${version}`);
  const program = join(prefix, "bin/python");
  const flags = ["--yes", "--quiet", "--no-pyc", "--override-channels", "--channel", "conda-forge"];
  if (!existsSync(program)) runCommand("micromamba", "create", ...flags, "--prefix", prefix, `python=${version}`);
  return program;
}

/** Returns the path of `workerd`, from npm. */
export function installWorkerd() {
  const prefix = resolveToolPath(`workerd-${WORKERD_VERSION}`);
  const program = join(prefix, "node_modules/.bin/workerd");
  if (!existsSync(program))
    runCommand("npm", "install", "--loglevel=error", "--no-audit", "--prefix", prefix, `workerd@${WORKERD_VERSION}`);
  return program;
}

/** Runs `npm ci` in `directory`, unless its `node_modules` is newer than its lockfile. */
export function installLockedPackages(directory) {
  const installedAt = getModifiedTime(join(directory, "node_modules/.package-lock.json"));
  if (installedAt < getModifiedTime(join(directory, "package-lock.json")))
    runCommand(
      "npm",
      "ci",
      "--loglevel=error",
      "--no-audit",
      "--prefer-offline",
      "--ignore-scripts",
      "--prefix",
      directory,
    );
}
