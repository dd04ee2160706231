// Finds the programs that the tests run.
import { existsSync, readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";

const PATH = process.env.PATH.split(delimiter);

const find = (names, folders) => names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);

/** The browser named by CHROMIUM or on the PATH. With none, Playwright uses its own. */
export const findChromium = () => process.env.CHROMIUM ?? find(["chromium", "chromium-browser", "google-chrome"], PATH);

export const CHROMIUM_ARGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

export const findNginx = () => find(["nginx"], [...PATH, "/usr/sbin"]);

/** The folder of PostgreSQL's server programs, which Debian keeps off the PATH. */
export function findPostgres() {
  const debian = "/usr/lib/postgresql";
  const versions = existsSync(debian) ? readdirSync(debian).map((version) => join(debian, version, "bin")) : [];
  const initdb = find(["initdb"], [...versions, ...PATH]);
  return initdb && dirname(initdb);
}
