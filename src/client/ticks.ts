import { batch, type Signal, signal } from "@preact/signals-core";

/**
 * The least time between two redraws of a stream. It is no more than our runtime's pace, so its batches do not wait. A
 * timer keeps it, since asking for a frame has the browser make one even if nothing on the page then changes.
 */
const GAP_MS = 30;

const due = new Set<Signal<number>>();
let timer: ReturnType<typeof setTimeout> | undefined;
let nextAt = 0;

/** Tells the screens of every change so far, and of the signals that `also` writes, in one step. */
export function flush(also?: () => void): void {
  clearTimeout(timer);
  timer = undefined;
  const ticks = [...due];
  due.clear();
  batch(() => {
    also?.();
    for (const tick of ticks) tick.value = tick.peek() + 1;
  });
}

function flushInTime(): void {
  nextAt = performance.now() + GAP_MS;
  flush();
}

/**
 * Makes plain, mutable data reactive at the pace of the screen. A reader calls `track` and then reads the data itself,
 * so it is never stale; a writer calls `touch`, and the readers soon run again, once.
 */
export class Ticks {
  readonly #ticks = new Map<string, Signal<number>>();

  track(key: string): void {
    const tick = this.#ticks.get(key) ?? signal(0);
    this.#ticks.set(key, tick);
    tick.value;
  }

  touch(key: string): void {
    const tick = this.#ticks.get(key);
    if (!tick) return;
    due.add(tick);
    timer ??= setTimeout(flushInTime, Math.max(0, nextAt - performance.now()));
  }

  touchAll(): void {
    for (const key of this.#ticks.keys()) this.touch(key);
  }
}
