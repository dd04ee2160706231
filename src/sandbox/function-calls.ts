import type { SandboxFunction } from "../client/mode.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { messageOf, type Report, VitrineError } from "../protocol/errors.ts";
import { noteOf } from "../protocol/notes.ts";
import { checkArguments } from "../protocol/schema.ts";

/** The call or activity that a frame shows: its name in the thread, and its id. */
type Ui = { key: string; id: string };
type Outcome = { value?: unknown; error?: string };
type Recorded = Outcome & { ui: string; name: string; json: string };

const NOTE = "sandbox-call";
/** How many calls one frame may make in `WINDOW_MS`, and how many may be recorded for one UI. */
const MAX_CALLS = 100;
const WINDOW_MS = 5000;

/**
 * Answers one frame's calls of the app's functions. What a UI calls by itself, before the person touches it, runs the
 * first time that it is shown and is recorded in the thread. Every later showing gets the record instead.
 */
export class FunctionCalls {
  readonly #thread: ThreadModel;
  readonly #ui: Ui;
  readonly #functions: () => readonly SandboxFunction[];
  readonly #report: Report;
  readonly #removal = new AbortController();
  /** The records that are still to be replayed, or `null` at the first showing. */
  #records: Recorded[] | null | undefined;
  #recorded = 0;
  #recent: number[] = [];

  constructor(thread: ThreadModel, ui: Ui, functions: () => readonly SandboxFunction[], report: Report) {
    this.#thread = thread;
    this.#ui = ui;
    this.#functions = functions;
    this.#report = report;
  }

  async call(name: string, json: string, afterInput: boolean): Promise<Outcome> {
    const now = Date.now();
    this.#recent = this.#recent.filter((time) => time > now - WINDOW_MS);
    if (this.#recent.length >= MAX_CALLS)
      return { error: `Over the limit of ${MAX_CALLS} calls in ${WINDOW_MS / 1000} seconds.` };
    this.#recent.push(now);

    const target = this.#functions().find((candidate) => candidate.name === name);
    if (!target) return { error: `The app has no function "${name}".` };
    const { args, error } = await checkArguments(target.parameters, json);
    if (error) return { error: error.message };
    if (afterInput || target.readOnly) return this.#run(target, args);

    if (this.#records === undefined) this.#records = this.#isFirstShowing() ? null : this.#readRecords();
    if (this.#records) {
      const index = this.#records.findIndex((record) => record.name === name && record.json === json);
      return index < 0
        ? { error: `"${name}" is not run again for a UI from history, until the user acts on it.` }
        : (this.#records.splice(index, 1)[0] as Recorded);
    }
    if (++this.#recorded > MAX_CALLS) return { error: `Over the limit of ${MAX_CALLS} calls before the user acts.` };
    const outcome = await this.#run(target, args);
    this.#thread.note(NOTE, { ui: this.#ui.key, name, json, ...outcome });
    return outcome;
  }

  dispose(): void {
    this.#removal.abort();
  }

  async #run({ name, handler }: SandboxFunction, args: unknown): Promise<Outcome> {
    try {
      const value: unknown = await handler(args as never, {
        signal: this.#removal.signal,
        toolCallId: this.#ui.id,
        agentId: this.#thread.agentId,
        threadId: this.#thread.threadId,
      });
      // Through JSON, so that the frame gets now what it would get from the record.
      return JSON.parse(JSON.stringify({ value }));
    } catch (cause) {
      this.#report(
        new VitrineError("tool_failed", `The sandbox function "${name}" failed. ${messageOf(cause)}`, { cause }),
      );
      return { error: messageOf(cause) };
    }
  }

  #isFirstShowing(): boolean {
    const { witnessed } = this.#thread.replica;
    // An activity is known by its id, and also by the name of the call that it was made from.
    return [witnessed.delete(this.#ui.key), witnessed.delete(this.#ui.id)].includes(true);
  }

  #readRecords(): Recorded[] {
    return this.#thread.replica.fold.transcript.list.flatMap((message) => {
      const record = noteOf(NOTE, message);
      return record?.ui === this.#ui.key ? [record as Recorded] : [];
    });
  }
}
