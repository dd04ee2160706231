import { coded } from "../protocol/errors.ts";
import { LEGACY_PATH } from "../stores/legacy-path.ts";
import type { ThreadStore } from "../stores/thread-store.ts";

/**
 * It loads on first use, so that a runtime with another store never needs SQLite or a disk. The `browser` field of
 * package.json keeps it out of a bundle for workerd.
 */
export async function openDefaultStore(): Promise<ThreadStore> {
  try {
    return (await import("../stores/sqlite.ts")).sqliteStore();
  } catch (error) {
    throw coded(
      error,
      "store_failed",
      "SQLite cannot be loaded here. Give the runtime a `store`, such as memoryStore().",
    );
  }
}

/** Opening the default store moves a legacy one. That must not wait for a request, since the file is served until then. */
export async function moveLegacyStore(): Promise<void> {
  if (globalThis.process?.getBuiltinModule?.("node:fs")?.existsSync(LEGACY_PATH))
    await (await openDefaultStore()).close();
}
