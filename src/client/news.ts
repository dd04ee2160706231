// What a thread makes of that which other tabs, devices and the server do to it.
import type { RunRecord } from "../protocol/fold.ts";
import type { Update } from "../protocol/runtime-wire.ts";
import { isPassing } from "./link.ts";
import type { ThreadModel } from "./thread-model.ts";

/** How long the calls of another tab's run count as running there. */
const ELSEWHERE_MS = 30_000;

function heard({ replica, calls, failure }: ThreadModel, before: RunRecord | undefined): void {
  const { run } = replica.fold.standing;
  if (run?.id === before?.id && run?.status === before?.status) return;
  // A run from elsewhere has overtaken whatever failed here.
  if (!replica.hasUnsent) failure.value = undefined;
  calls.areElsewhere.value = true;
  const timer = setTimeout(() => {
    if (replica.fold.standing.run === run) calls.areElsewhere.value = false;
  }, ELSEWHERE_MS);
  timer.unref?.();
}

/** Takes news that the thread did not ask for. */
export function receive(thread: ThreadModel, update: Update): void {
  const { link, replica } = thread;
  const before = replica.fold.standing.run;
  try {
    if (!link.isBusy) link.apply(update);
    // The exchange that is going may or may not bring the same.
    else void link.exclusive(async () => update.cursor === link.cursor || link.doubt());
  } catch (error) {
    link.fail(error);
  }
  heard(thread, before);
}

/** Asks for news. It shows no failure but that of a live run, and rejects at any. */
export async function refresh(thread: ThreadModel): Promise<void> {
  const { link, replica, failure } = thread;
  const before = replica.fold.standing.run;
  await link.exclusive(() => {
    link.doubt();
    return link.sync(thread.stopper.signal, false);
  });
  if (isPassing(failure.peek()?.error) && !replica.hasNews) {
    failure.value = undefined;
    thread.saveSoon();
  }
  heard(thread, before);
}
