import type { Client, ClientModel } from "../client/client.ts";
import type { Happening } from "../client/connection.ts";

export type { Fixture } from "../protocol/fixture.ts";

/**
 * Adds a button to the page that opens the inspector, and returns a function that removes it. In a production build it
 * does nothing, and a bundler leaves the inspector out.
 *
 * @example useEffect(() => inspect(client), [client]);
 */
export function inspect(client: Client): () => void {
  // Bundlers drop the import only if it stands inside this very test.
  if (process.env.NODE_ENV !== "production" && typeof document === "object") {
    const { connection } = client as ClientModel;
    const early: [Happening, number][] = [];
    const stop = new AbortController();
    connection.tap = (happening) => early.push([happening, performance.now()]);
    import("./panel.tsx").then(
      ({ mount }) => stop.signal.aborted || mount(client as ClientModel, early, stop.signal),
      console.warn,
    );
    return () => {
      connection.tap = undefined;
      stop.abort();
    };
  }
  return () => {};
}
