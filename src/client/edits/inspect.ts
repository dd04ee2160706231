import { nextTask } from "../../protocol/next-task.ts";
import { flush } from "../ticks.ts";
import { untilAborted } from "../until-aborted.ts";
import type { Gallery } from "./gallery.ts";

/** How long a screen gets to show a UI. After that the turn goes on without its word. */
const PATIENCE_MS = 3000;

/** Has the screens draw a UI as it now stands. Resolves to whether one has, well or badly. It waits for no frame. */
export async function inspect(gallery: Gallery, ui: string, stop: AbortSignal): Promise<boolean> {
  flush();
  // Every framework has drawn by then.
  await nextTask();
  const showings = gallery.showingsOf(ui);
  if (!showings.length) return false;
  let seen = false;
  const drawn = Promise.race(showings.map((showing) => showing.settled?.()))
    .then(nextTask)
    .then(() => {
      seen = true;
    });
  const patience = new AbortController();
  const timer = setTimeout(() => patience.abort(), PATIENCE_MS);
  await untilAborted(untilAborted(drawn, patience.signal), stop);
  clearTimeout(timer);
  return seen;
}
