import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { VitrineError } from "../protocol/errors.ts";
import { LEGACY_PATH } from "./legacy-path.ts";

const DIRECTORY = ".vitrine";
/**
 * Vite serves every file of a project except those in `server.fs.deny`. Its default pattern `.env.*` matches this name
 * and SQLite's `-wal` and `-shm` files. Metro serves files by extension, and Expo lists `.db` among them.
 */
const DEFAULT_PATH = `${DIRECTORY}/.env.threads.sqlite`;
const LOCK_PATH = `${DIRECTORY}/migration.lock`;
const LOCK_TIMEOUT_MS = 30_000;

/** In place of `using`, which `next build --webpack` cannot parse in a dependency. */
function withDatabase(database: DatabaseSync, callback: (database: DatabaseSync) => void): void {
  try {
    callback(database);
  } finally {
    database.close();
  }
}

function renameLegacyFile(): void {
  // Merges the write-ahead log into the file and deletes the log, so that one atomic rename moves all data.
  withDatabase(new DatabaseSync(LEGACY_PATH), (database) => database.exec("PRAGMA journal_mode = DELETE"));
  const destination = existsSync(DEFAULT_PATH) ? `${DIRECTORY}/.env.threads-${Date.now()}.sqlite` : DEFAULT_PATH;
  renameSync(LEGACY_PATH, destination);
  if (destination !== DEFAULT_PATH)
    process.emitWarning(`${LEGACY_PATH} was moved to ${destination} and is not used, because ${DEFAULT_PATH} exists.`);
}

function moveLegacyStore(): void {
  // A mutex between processes, which the operating system releases if its holder is killed.
  withDatabase(new DatabaseSync(LOCK_PATH, { timeout: LOCK_TIMEOUT_MS }), (lock) => {
    lock.exec("BEGIN EXCLUSIVE");
    if (existsSync(LEGACY_PATH)) renameLegacyFile();
  });
}

/** Creates the default store's directory, hides it from git, moves a legacy store into place, and returns the path. */
export function prepareDefaultPath(): string {
  mkdirSync(DIRECTORY, { recursive: true, mode: 0o700 });
  writeFileSync(`${DIRECTORY}/.gitignore`, "*\n");
  try {
    if (existsSync(LEGACY_PATH)) moveLegacyStore();
  } catch (error) {
    const message = `${LEGACY_PATH} cannot be moved to ${DEFAULT_PATH}. Stop any process that has it open.`;
    throw new VitrineError("store_failed", message, { cause: error });
  }
  return DEFAULT_PATH;
}
