import { execFile, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { test as base } from "@playwright/test";

/** npm and Playwright hand their own settings to what they run, and an install elsewhere must not inherit them. */
const env = () =>
  Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^(npm_(package|lifecycle|config_local)|FORCE_COLOR)/.test(name)),
  );

/** Runs a command and returns all that it printed, or throws that. */
export function run(cwd, command, ...args) {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env: env(), encoding: "utf8" });
  if (status !== 0)
    throw new Error(`${command} ${args.join(" ")} failed:
${stdout}${stderr}`);
  return `${stdout}${stderr}`.trim();
}

/** The same, for a command that needs a server in this process to go on answering. */
export const runAside = (cwd, command, ...args) =>
  promisify(execFile)(command, args, { cwd, env: env(), maxBuffer: 1e8 });

export const test = base.extend({
  /** A folder outside the checkout, and the two ways to install the package from there. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern
  async outside({}, use) {
    const folder = mkdtempSync(join(tmpdir(), "vitrine-"));
    const tarball = () =>
      join(folder, run(".", "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", folder));
    /** The working tree as a repository of its own, so that uncommitted work is tested too. */
    const gitUrl = () => {
      const repository = join(folder, "repository");
      const files = run(".", "git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
      for (const file of files.filter(existsSync)) cpSync(file, join(repository, file));
      const git = (...args) =>
        run(repository, "git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid", ...args);
      git("init");
      git("add", ".");
      git("commit", "--no-gpg-sign", "-m", "Test");
      return `git+${pathToFileURL(repository)}`;
    };
    const app = join(folder, "app");
    /** Installs one of the examples from the tarball, and returns its folder. */
    const example = (name, ...more) => {
      cpSync(`examples/${name}`, app, {
        recursive: true,
        filter: (path) => !/node_modules|dist|package-lock/.test(path),
      });
      run(app, "npm", "install", "--no-package-lock", tarball(), ...more);
      return app;
    };
    await use({ app, tarball, gitUrl, example });
    rmSync(folder, { recursive: true });
  },
});
