import { signal } from "@preact/signals-core";

/** Past this many pixels an inline app scrolls. */
export const MAX_HEIGHT = 1200;
const FIRST_HEIGHT = 200;
/** A report that comes this soon after a resize may be caused by it. */
const ECHO_MS = 250;
const MAX_ECHOES = 3;

/** The height of an inline app, which follows what the app reports. */
export class Height {
  readonly pixels = signal(FIRST_HEIGHT);
  #last = { step: 0, at: 0, echoes: 0 };

  /** A page of `100vh` and a margin is always taller than its frame, by the same step. It is followed no further. */
  report(reported: unknown, at = performance.now()): void {
    // A hidden frame measures zero.
    if (typeof reported !== "number" || !(reported > 0)) return;
    const height = Math.min(Math.ceil(reported), MAX_HEIGHT);
    const step = height - this.pixels.peek();
    if (!step) return;
    const isEcho = step === this.#last.step && at - this.#last.at < ECHO_MS;
    this.#last = { step, at, echoes: isEcho ? this.#last.echoes + 1 : 0 };
    if (this.#last.echoes < MAX_ECHOES) this.pixels.value = height;
  }
}
