import { consume } from "../protocol/consume.ts";
import { coded, type Report, VitrineError } from "../protocol/errors.ts";
import { EventCheck } from "../protocol/event-check.ts";
import type { RunRecord } from "../protocol/fold.ts";
import { REPAIRS } from "../protocol/runtime-wire.ts";
import type { AgentEvent, Usage } from "../protocol/types.ts";
import { Batcher } from "./batcher.ts";
import type { Settings } from "./options.ts";
import { addUsage, type TerminalEvent, toAgentError } from "./terminal-event.ts";
import { markFailed, markUsage, type Span, spanOf } from "./tracing.ts";

export interface RunPlan {
  agentId: string;
  threadId: string;
  runId: string;
  userId: string | undefined;
  /** Whether the agent is given answers to interrupts. */
  resumes: boolean;
  /** Starts the agent. Its signal aborts when the run is stopped, or ends before the agent does. */
  launch(context: {
    signal: AbortSignal;
    warn: Report;
    reportUsage(usage: Usage): void;
  }): AsyncIterable<unknown[]> | Promise<AsyncIterable<unknown[]>>;
  /** Stores and sends one batch. If it rejects, the run is over. */
  write(events: AgentEvent[]): Promise<void>;
}

const MAX_REPAIRS = 20;

export const INTERRUPTED = {
  type: "RUN_ERROR",
  code: "run_interrupted",
  message: "The server stopped during this reply.",
} satisfies TerminalEvent;

/** One run of an agent, from after its start. Whatever the agent does, what is written is one well-formed run. */
export class Run {
  readonly id: string;
  /** Resolves once the terminal event is written, or else to the reason why it never will be. */
  readonly done: Promise<VitrineError | undefined>;
  readonly #abort = new AbortController();
  readonly #batcher = new Batcher((events) => this.#commit(events));
  readonly #plan: RunPlan;
  readonly #settings: Settings;
  #agentReturned = false;
  #isInterrupted = false;
  #writeFailure: VitrineError | undefined;
  /** Whether the agent must not go on before what it has said is stored. */
  #mustWait = false;

  constructor(plan: RunPlan, settings: Settings) {
    const { agentId, threadId, runId } = plan;
    this.id = runId;
    this.#plan = plan;
    this.#settings = settings;
    const attributes = { "gen_ai.agent.name": agentId, "gen_ai.conversation.id": threadId, "vitrine.run.id": runId };
    this.done = settings.tracer.startActiveSpan(...spanOf("invoke_agent", agentId, attributes), async (span) => {
      const began = performance.now();
      this.#account(await this.#execute(), span, performance.now() - began);
      return this.#writeFailure;
    });
  }

  stop(): void {
    if (!this.#agentReturned) this.#abort.abort();
  }

  /** Ends it as a failure that can be retried. */
  interrupt(): void {
    this.#isInterrupted = !this.#abort.signal.aborted;
    this.stop();
  }

  async #execute(): Promise<TerminalEvent> {
    const { threadId, runId } = this.#plan;
    const repairs: string[] = [];
    const warn: Report = (warning) => {
      if (repairs.length < MAX_REPAIRS) repairs.push(warning.message);
      this.#settings.onWarning(warning);
    };
    const usage: Usage[] = [];
    const reportUsage = (entry: Usage) => void usage.push(entry);
    let holdsAnswers = this.#plan.resumes;
    const closeOpen = () => check.order.closeAll().map((event) => this.#batcher.add(event));
    // The agent may hold several runs in one stream. They are one to us, and the last says how it ended.
    let terminal: TerminalEvent | undefined;
    const check: EventCheck = new EventCheck(
      (event) => {
        if (event.type === "RUN_STARTED") terminal = undefined;
        else if (event.type === "RUN_FINISHED") terminal = { ...event, threadId, runId };
        else if (event.type === "RUN_ERROR") {
          closeOpen();
          terminal = event;
        } else {
          this.#batcher.add(event);
          // A call must be in the log before it runs, and an approval used up there, or a crash could let it run twice.
          this.#mustWait ||= holdsAnswers || event.type === "TOOL_CALL_END";
          holdsAnswers = false;
        }
      },
      { ...this.#settings, onWarning: warn },
    );

    try {
      const { signal } = this.#abort;
      this.#agentReturned = await consume(await this.#plan.launch({ signal, warn, reportUsage }), check, signal, () =>
        this.#pace(),
      );
    } catch (cause) {
      const error = toAgentError(cause);
      this.#settings.onError(error);
      if (terminal?.type !== "RUN_ERROR") terminal = { type: "RUN_ERROR", code: error.code, message: error.message };
    }
    this.stop();
    closeOpen();
    terminal ??= this.#isInterrupted
      ? INTERRUPTED
      : { type: "RUN_FINISHED", threadId, runId, outcome: { type: "cancelled" } };
    terminal = addUsage(terminal, usage);
    this.#batcher.add(
      repairs.length ? { ...terminal, metadata: { ...terminal.metadata, [REPAIRS]: repairs } } : terminal,
    );
    await this.#batcher.flush();
    return terminal;
  }

  #pace(): Promise<void> | undefined {
    if (!this.#mustWait && !this.#batcher.isBehind) return undefined;
    this.#mustWait = false;
    return this.#batcher.flush();
  }

  async #commit(events: AgentEvent[]): Promise<void> {
    try {
      if (!this.#writeFailure) await this.#plan.write(events);
    } catch (error) {
      this.#writeFailure = coded(error, "internal_error", "The run could not be stored.");
      this.stop();
    }
  }

  #account(terminal: TerminalEvent, span: Span, durationMs: number): void {
    const { agentId, threadId, runId, userId } = this.#plan;
    const { usage = [] } = terminal;
    const error =
      this.#writeFailure ?? (terminal.type === "RUN_ERROR" && new VitrineError(terminal.code ?? "agent_error", ""));
    const status: RunRecord["status"] =
      error || terminal.type === "RUN_ERROR" ? "error" : (terminal.outcome?.type ?? "success");
    markUsage(span, usage);
    if (error) markFailed(span, error);
    span.end();
    const run = { agentId, threadId, runId, userId, status, usage, durationMs: Math.round(durationMs) };
    this.#settings.log({ level: "info", message: "A run ended.", run });
  }
}
