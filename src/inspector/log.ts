import { signal } from "@preact/signals-core";
import type { Happening } from "../client/connection.ts";
import type { Address } from "../client/definitions.ts";
import { cached } from "../protocol/cached.ts";
import type { VitrineError } from "../protocol/errors.ts";
import { REPAIRS } from "../protocol/runtime-wire.ts";
import type { AgentEvent, RunInput } from "../protocol/types.ts";

/** An event, or a row of deltas to one message joined into one. Times are milliseconds since the page opened. */
export interface Entry {
  readonly id: number;
  readonly at: number;
  event: AgentEvent;
  count: number;
}

export interface Timing {
  readonly sent: number;
  events: number;
  firstEvent?: number;
  firstContent?: number;
  ended?: number;
}

export interface ThreadLog extends Address {
  readonly entries: Entry[];
  readonly timings: Timing[];
  /** That of the latest run. */
  input?: RunInput;
}

type Problem = { id: number; at: number; code: string; message: string };

/** How many of each kind of thing are kept. */
const KEPT = 2000;
const REDRAW_MS = 100;

function keep<T>(list: T[], item: T): void {
  if (list.push(item) > KEPT) list.shift();
}

const targetOf = (event: AgentEvent) => Reflect.get(event, "toolCallId") ?? Reflect.get(event, "messageId");

function joined(before: AgentEvent, event: AgentEvent): AgentEvent | undefined {
  if (before.type !== event.type || targetOf(before) !== targetOf(event)) return undefined;
  const [first, second] = [before, event].map((each) => Reflect.get(each, "delta"));
  return typeof first === "string" && typeof second === "string"
    ? ({ ...before, delta: first + second } as AgentEvent)
    : undefined;
}

/** What has passed through a client while it was inspected. */
export class Log {
  readonly threads = new Map<string, ThreadLog>();
  readonly repairs: Problem[] = [];
  readonly errors: Problem[] = [];
  /** The thread that was last heard of. */
  latest: ThreadLog | undefined;
  readonly #version = signal(0);
  #timer: ReturnType<typeof setTimeout> | undefined;
  #count = 0;

  /** Subscribes the reader. */
  watch(): this {
    this.#version.value;
    return this;
  }

  of({ agentId, threadId }: Address): ThreadLog {
    return cached(this.threads, `${agentId} / ${threadId}`, () => ({ agentId, threadId, entries: [], timings: [] }));
  }

  add({ agentId, threadId, input, event, error, warning }: Happening, at: number): void {
    const note = (list: Problem[], { code, message }: Pick<VitrineError, "code" | "message">) =>
      keep(list, { id: this.#count++, at, code, message });
    if (error) note(this.errors, error);
    if (warning) note(this.repairs, warning);
    for (const message of [event?.metadata?.[REPAIRS] ?? []].flat())
      note(this.repairs, { code: "by the runtime", message: String(message) });
    if (agentId !== undefined && threadId !== undefined) {
      const thread = this.of({ agentId, threadId });
      this.latest = thread;
      if (input) {
        thread.input = input;
        keep(thread.timings, { sent: at, events: 0 });
      }
      if (event) this.#addEvent(thread, event, at);
    }
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#version.value++;
    }, REDRAW_MS);
  }

  #addEvent({ entries, timings }: ThreadLog, event: AgentEvent, at: number): void {
    const last = entries.at(-1);
    const whole = last && joined(last.event, event);
    if (whole) Object.assign(last, { event: whole, count: last.count + 1 });
    else keep(entries, { id: this.#count++, at, event, count: 1 });

    const timing = timings.at(-1);
    if (!timing || timing.ended !== undefined) return;
    timing.events++;
    timing.firstEvent ??= at;
    if (/_CONTENT$|^TOOL_CALL_START/.test(event.type)) timing.firstContent ??= at;
    if (event.type === "RUN_FINISHED" || event.type === "RUN_ERROR") timing.ended = at;
  }
}
