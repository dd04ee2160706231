import { field, SPAN_OF } from "../protocol/spans.ts";
import type { AgentEvent } from "../protocol/types.ts";

/** The time between the batches of a fast run: text still flows, and each batch costs a write and a redraw. */
const PACE_MS = 40;
/** After an event that came alone, so that a run of up to 33 events a second is not held back at all. */
const SLOW_PACE_MS = 30;
const MAX_MERGED_DELTA = 64 * 1024;
/** About how many characters may wait for a batch before the agent has to. */
const MAX_WAITING = 1024 * 1024;
/** What an event that is no piece of text counts for, since measuring it would mean writing it out. */
const OTHER_EVENT = 1024;

/** Two deltas of one message or call as a single one, where that loses nothing but a timestamp. */
function merged(first: AgentEvent | undefined, second: AgentEvent): AgentEvent | undefined {
  if (first?.type !== second.type || first.metadata || second.metadata || first.rawEvent || second.rawEvent)
    return undefined;
  const kind = SPAN_OF.get(second.type);
  if (kind?.content !== second.type || field(first, kind.idField) !== field(second, kind.idField)) return undefined;
  const delta = `${field(first, "delta")}${field(second, "delta")}`;
  return delta.length > MAX_MERGED_DELTA ? undefined : ({ ...first, delta } as AgentEvent);
}

/** Gathers a run's events into batches. The first after a pause goes at once, and the rest at a steady pace. */
export class Batcher {
  #waiting: AgentEvent[] = [];
  #size = 0;
  #count = 0;
  #draining: Promise<void> | undefined;
  #nextAt = 0;
  #isUrgent = false;
  #hurry: (() => void) | undefined;
  readonly #commit: (events: AgentEvent[]) => Promise<void>;

  /** `commit` is called with one batch at a time, and must not reject. */
  constructor(commit: (events: AgentEvent[]) => Promise<void>) {
    this.#commit = commit;
  }

  get isBehind(): boolean {
    return this.#size > MAX_WAITING;
  }

  add(event: AgentEvent): void {
    const joined = merged(this.#waiting.at(-1), event);
    if (joined) this.#waiting[this.#waiting.length - 1] = joined;
    else this.#waiting.push(event);
    this.#count++;
    const delta = field(event, "delta");
    this.#size += typeof delta === "string" ? delta.length : OTHER_EVENT;
    this.#draining ??= this.#drain();
  }

  /** Commits what is waiting without a pause, and resolves when that is done. */
  async flush(): Promise<void> {
    this.#isUrgent = true;
    this.#hurry?.();
    await this.#draining;
    this.#isUrgent = false;
  }

  async #drain(): Promise<void> {
    while (this.#waiting.length) {
      await this.#pause();
      const batch = this.#waiting;
      this.#waiting = [];
      const pace = this.#count > 1 ? PACE_MS : SLOW_PACE_MS;
      [this.#size, this.#count] = [0, 0];
      // A batch that is late does not make the next one late too.
      this.#nextAt = Math.max(this.#nextAt + pace, performance.now());
      await this.#commit(batch);
    }
    this.#draining = undefined;
  }

  #pause(): Promise<void> | undefined {
    const left = this.#nextAt - performance.now();
    if (left < 1 || this.#isUrgent) return undefined;
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, left);
      this.#hurry = () => resolve(clearTimeout(timer));
    });
  }
}
