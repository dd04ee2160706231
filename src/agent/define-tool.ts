import type { Infer } from "../protocol/infer.ts";
import type { JsonSchema, Schema } from "../protocol/schema.ts";
import type { PatchOperation } from "../protocol/types.ts";
import type { User } from "../server/agent.ts";

export interface ToolContext {
  /** Absent unless the runtime has `identifyUser`. */
  user: User | undefined;
  /** Aborted when the run is stopped. */
  signal: AbortSignal;
  /** Unique in the thread. */
  toolCallId: string;
  /** The shared state as it is now. Do not change it in place. */
  readonly state: unknown;
  /** Replaces the shared state. The page sees it at once, while the tool still runs. */
  setState(next: unknown): void;
  /** Changes part of the shared state by JSON Patch, so that what others write meanwhile survives. A bad patch throws. */
  patchState(operations: PatchOperation[]): void;
}

/** A tool that runs on the server. Without type arguments, it stands for any such tool. */
export interface ServerTool<Args = never, S extends Schema = Schema> {
  name: string;
  description: string;
  /** Any Standard Schema or plain JSON Schema. `execute` only ever gets arguments that pass it. */
  parameters?: S;
  /** Holds a call until the person approves it. */
  needsApproval?: boolean | ((args: Args, context: Pick<ToolContext, "user">) => boolean | Promise<boolean>);
  /** How long a request for approval stands. Default: 24 hours. */
  approvalTimeoutMs?: number;
  /** The model reads what this returns: text, JSON, or AG-UI parts with media. Of what it throws, it reads only the message of a `VitrineError`. */
  execute: (args: Args, context: ToolContext) => unknown;
}

/**
 * Describes a tool for a `BuiltInAgent`, with the type of its arguments taken from `parameters`.
 *
 * @example
 * const refund = defineTool({
 *   name: "refund",
 *   description: "Refunds an order.",
 *   parameters: z.object({ orderId: z.string(), amount: z.number() }),
 *   needsApproval: ({ amount }) => amount > 50,
 *   execute: ({ orderId, amount }, { user }) => payments.refund(user, orderId, amount),
 * });
 */
export function defineTool<const S extends Schema = JsonSchema>(
  tool: ServerTool<Infer<S>, S>,
): ServerTool<Infer<S>, S> {
  return tool;
}
