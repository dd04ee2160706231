import { coded } from "../protocol/errors.ts";
import type { ThreadStore } from "../stores/thread-store.ts";

function storeFailure(error: unknown): never {
  throw coded(error, "store_failed", "The thread store failed. The server's log has the details.");
}

/** The same store, whose failures are coded and safe to show. */
export function guarded(store: ThreadStore): ThreadStore {
  return new Proxy(store, {
    get:
      (_, name: keyof ThreadStore) =>
      (...args: unknown[]) => {
        const result: unknown = Reflect.apply(store[name], store, args);
        return result instanceof Promise ? result.catch(storeFailure) : result;
      },
  });
}
