import { signal } from "@preact/signals-core";
import { VitrineError } from "../protocol/errors.ts";
import { pendingCalls } from "../protocol/fold.ts";
import { createRepairWarning, type Schema } from "../protocol/schema.ts";
import { failureMessage, resultMessage, toResultContent } from "../protocol/tool-results.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { MessageOf, ToolCall } from "../protocol/types.ts";
import type { Connection } from "./connection.ts";
import type { Definitions, Tool } from "./definitions.ts";
import type { Replica } from "./replica.ts";

/** What becomes of a call that its run left without a result. */
export type Fate =
  /** A handler answers it, if this client saw the run end. Otherwise one may have run already. */
  | "handler"
  | "person"
  /** It only shows something. */
  | "display"
  /** It is the agent's, which gave no result. */
  | "unreported"
  | "unknown"
  /** It is the agent's, which may go on with it once its interrupts are answered. */
  | "paused"
  /** Its run was stopped or failed. */
  | "cut";

export function unknownTool(name: string): VitrineError {
  return new VitrineError("unknown_tool", `There is no tool "${name}".`);
}

/** Gives each of a thread's calls its one result. */
export class Calls {
  /** Whether a result or an answer has come that the agent should hear of. */
  owed = false;
  /** Whether another tab's run has just ended, so that the handlers of its calls may be running there. */
  readonly areElsewhere = signal(false);
  readonly #replica: Replica;
  readonly #definitions: Definitions;
  readonly #ids: { agentId: string; threadId: string };
  readonly #connection: Connection;
  /** The names of the calls whose repairs have been reported. */
  readonly #warnedCalls = new Set<string>();
  readonly #onResult: () => void;

  constructor(
    replica: Replica,
    definitions: Definitions,
    ids: { agentId: string; threadId: string },
    connection: Connection,
    onResult: () => void,
  ) {
    this.#replica = replica;
    this.#definitions = definitions;
    this.#ids = ids;
    this.#connection = connection;
    this.#onResult = onResult;
  }

  fate(ref: CallRef): Fate {
    const tool = this.toolOf(ref);
    const status = this.#replica.fold.standing.run?.status;
    if (tool?.display) return "display";
    if (status !== "success" && status !== "interrupt") return "cut";
    if (tool) return tool.handler ? "handler" : "person";
    if (status === "interrupt") return "paused";
    return this.#definitions.renderers.find(this.#ids.agentId, this.stated(ref).name) ? "unreported" : "unknown";
  }

  /** The calls that wait for a person. */
  get awaiting(): CallRef[] {
    return pendingCalls(this.#replica.fold).filter((ref) => this.fate(ref) === "person");
  }

  /** Gives a person's answer to a call, unless it has one. Returns whether it did. */
  respond(toolCallId: string, value: unknown): boolean {
    const ref = this.awaiting.find(({ callId }) => callId === toolCallId);
    return ref !== undefined && this.answer(ref, toResultContent(value));
  }

  answer(ref: CallRef, content: MessageOf<"tool">["content"]): boolean {
    return this.record(resultMessage(ref, content), this.toolOf(ref)?.followUp !== false);
  }

  /** Fails a call. Without `followUp`, the model hears of it only when it next runs for another reason. */
  refuse(ref: CallRef, { code, message, cause }: VitrineError, followUp = true): void {
    this.#connection.report(
      new VitrineError(code, `The call of "${this.stated(ref).name}" failed. ${message}`, { cause }),
    );
    this.record(failureMessage(ref, message), followUp);
  }

  /** Reports the `repairs` of a call's arguments to `onWarning`: once per call, and never for a call from history. */
  reportRepairs(ref: CallRef, repairs: readonly string[] | undefined): void {
    if (!repairs) return;
    const name = this.#replica.fold.transcript.nameOf(ref);
    if (!this.#replica.witnessed.has(name) || this.#warnedCalls.has(name)) return;
    this.#warnedCalls.add(name);
    const warning = createRepairWarning(this.stated(ref).name, repairs);
    // The caller may be rendering, and `onWarning` may set state.
    void Promise.resolve(warning).then(this.#connection.warn);
  }

  record(result: MessageOf<"tool">, followUp = true): boolean {
    if (!this.#replica.contribute({ messages: [result] })) return false;
    this.owed ||= followUp;
    this.#onResult();
    return true;
  }

  stated(ref: CallRef): ToolCall["function"] {
    return this.#replica.fold.transcript.call(ref)?.function ?? { name: "", arguments: "" };
  }

  toolOf(ref: CallRef): Tool<Schema> | undefined {
    return this.#definitions.tools.find(this.#ids.agentId, this.stated(ref).name)?.();
  }
}
