import { takeRepeated } from "../protocol/branches.ts";
import { VitrineError } from "../protocol/errors.ts";
import type { Fold } from "../protocol/fold.ts";
import { applyPatch } from "../protocol/json-patch.ts";
import { parseJson, STREAM_LIMITS } from "../protocol/limits.ts";
import { randomId } from "../protocol/random-id.ts";
import { checkArguments, createRepairWarning } from "../protocol/schema.ts";
import { EDITED_ARGUMENTS, failedResult, toResultContent } from "../protocol/tool-results.ts";
import type { AgentEvent, EventOf, ToolCall } from "../protocol/types.ts";
import type { AgentContext } from "../server/agent.ts";
import { traceTool } from "../server/tracing.ts";
import type { Verdict } from "./approvals.ts";
import type { ServerTool, ToolContext } from "./define-tool.ts";

/** A copy that holds just what the wire would carry, and that a tool cannot change afterwards. */
function asJson<T>(value: T): T {
  return parseJson(JSON.stringify(value) ?? "null", STREAM_LIMITS.jsonDepth) as T;
}

/** Settles one batch of calls, side by side. It applies each event to the fold at once, so tools see each other's state. */
export class ToolRound {
  readonly #tools: ReadonlyMap<string, ServerTool>;
  readonly #fold: Fold;
  readonly #context: AgentContext;
  readonly #queue: AgentEvent[] = [];
  /** The arguments that the person gave in place of a call's own. */
  readonly #edits = new Map<ToolCall, string>();
  #wake = () => {};
  #over = false;

  constructor(tools: ReadonlyMap<string, ServerTool>, fold: Fold, context: AgentContext) {
    this.#tools = tools;
    this.#fold = fold;
    this.#context = context;
  }

  /** Runs, refuses or holds each call that the model has just made. Returns those that wait for approval. */
  async *start(calls: readonly ToolCall[]): AsyncGenerator<AgentEvent, ToolCall[]> {
    const held = new Set<ToolCall>();
    yield* this.#during(calls.map((call) => this.#attempt(call, () => held.add(call))));
    return calls.filter((call) => held.has(call));
  }

  /** Gives a result to each call that an earlier run left without one. Those with no refusal are run. */
  resume(calls: readonly ToolCall[], judge: (call: ToolCall) => Verdict): AsyncGenerator<AgentEvent> {
    return this.#during(
      calls.map(async (call) => {
        const { refusal, editedArgs } = judge(call);
        if (editedArgs !== undefined) this.#edits.set(call, JSON.stringify(editedArgs));
        if (refusal) this.#answer(call, failedResult(refusal));
        else await this.#attempt(call);
      }),
    );
  }

  /** Yields events as the work makes them. A stop does not wait for a tool that ignores its signal. */
  async *#during(work: Promise<void>[]): AsyncGenerator<AgentEvent> {
    const { signal } = this.#context;
    const end = () => {
      this.#over = true;
      this.#wake();
    };
    if (signal.aborted) end();
    signal.addEventListener("abort", end);
    void Promise.allSettled(work).then(end);
    try {
      while (this.#queue.length || !this.#over) {
        if (this.#queue.length) yield* this.#queue.splice(0);
        else await new Promise<void>((resolve) => (this.#wake = resolve));
      }
    } finally {
      signal.removeEventListener("abort", end);
    }
  }

  /** Without `hold`, the call has its approval already. */
  async #attempt(call: ToolCall, hold?: () => void): Promise<void> {
    const { user, signal } = this.#context;
    const { name, arguments: text } = call.function;
    const tool = this.#tools.get(name);
    if (!tool) return this.#answer(call, failedResult(`There is no tool named "${name}".`));
    const checked = await checkArguments(tool.parameters, this.#edits.get(call) ?? text);
    if (checked.error) return this.#answer(call, failedResult(checked.error.message));
    if (checked.repairs && hold) this.#context.warn?.(createRepairWarning(name, checked.repairs));
    const past = hold && takeRepeated(this.#context.pastCalls ?? [], call.function);
    if (past) return this.#answer(call, past.error ? failedResult(past.error) : { content: past.result });
    const args = checked.args as never;
    const { needsApproval } = tool;
    try {
      if (hold && (typeof needsApproval === "function" ? await needsApproval(args, { user }) : needsApproval)) {
        return hold();
      }
      signal.throwIfAborted();
      const value = await traceTool(this.#context, name, call.id, () => tool.execute(args, this.#contextFor(call)));
      this.#answer(call, { content: toResultContent(value) });
    } catch (cause) {
      if (signal.aborted) return;
      const failure = new VitrineError("tool_failed", `The tool "${name}" failed.`, { cause });
      this.#answer(call, failedResult((cause instanceof VitrineError ? cause : failure).message));
      this.#context.report(failure);
    }
  }

  #contextFor({ id, function: { name } }: ToolCall): ToolContext {
    const { user, signal } = this.#context;
    const fold = this.#fold;
    const write = (event: AgentEvent) => {
      if (!this.#over) this.#emit(event);
      else if (!signal.aborted) {
        const problem = `The tool "${name}" wrote state after it had returned. The write was ignored.`;
        this.#context.report(new VitrineError("tool_failed", problem));
      }
    };
    return {
      user,
      signal,
      toolCallId: id,
      get state() {
        return fold.state;
      },
      setState: (next) => write({ type: "STATE_SNAPSHOT", snapshot: asJson(next) }),
      patchState(operations) {
        const delta = asJson(operations);
        // Tried first, so that a bad patch throws here and is never sent.
        applyPatch(fold.state, delta);
        write({ type: "STATE_DELTA", delta });
      },
    };
  }

  #answer(call: ToolCall, result: Pick<EventOf<"TOOL_CALL_RESULT">, "content" | "metadata">): void {
    const edited = this.#edits.has(call) && {
      metadata: { ...result.metadata, [EDITED_ARGUMENTS]: this.#edits.get(call) },
    };
    this.#emit({
      type: "TOOL_CALL_RESULT",
      messageId: randomId(),
      toolCallId: call.id,
      role: "tool",
      ...result,
      ...edited,
    });
  }

  #emit(event: AgentEvent): void {
    this.#queue.push(this.#fold.apply(event));
    this.#wake();
  }
}
