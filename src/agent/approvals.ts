import { hasExpired } from "../protocol/interrupts.ts";
import { isObject } from "../protocol/json.ts";
import { toJsonSchema } from "../protocol/schema.ts";
import { NOT_APPROVED, OUTCOME_UNKNOWN } from "../protocol/tool-results.ts";
import type { Interrupt, RunInput, ToolCall } from "../protocol/types.ts";
import type { AgentContext } from "../server/agent.ts";
import type { ServerTool } from "./define-tool.ts";

const NOT_ASKED = "The server is not waiting for this approval, so the call was not run.";

/** Past this many unanswered requests outside stored threads, the oldest is forgotten. */
const MAX_REMEMBERED = 1000;

const TIMEOUT_MS = 24 * 60 * 60 * 1000;

/** Why a call may not run, or else the arguments that the person has put in place of the model's, if any. */
export type Verdict = { refusal?: string; editedArgs?: unknown };

const interruptIdOf = (call: ToolCall) => `${call.id}-approval`;

function keyOf({ id, function: { name, arguments: args } }: ToolCall, { threadId }: RunInput): string {
  return JSON.stringify([threadId, id, name, args.trim() || "{}"]);
}

/**
 * Asks for approvals and judges the answers. A stored thread vouches for its own. Any other caller writes its own
 * history, and could invent a call and approve it, so what such a caller was asked is remembered here, for one use.
 */
export class Approvals {
  readonly #asked = new Map<string, { expiresAt: string }>();

  request(call: ToolCall, tool: ServerTool, input: RunInput, { stored }: AgentContext): Interrupt {
    const expiresAt = new Date(Date.now() + (tool.approvalTimeoutMs ?? TIMEOUT_MS)).toISOString();
    const editedArgs = toJsonSchema(tool.name, tool.parameters);
    if (!stored) this.#asked.set(keyOf(call, input), { expiresAt });
    if (this.#asked.size > MAX_REMEMBERED) this.#asked.delete(this.#asked.keys().next().value as string);
    return {
      id: interruptIdOf(call),
      reason: "tool_approval",
      toolCallId: call.id,
      message: `Allow "${call.function.name}" to run?`,
      responseSchema: {
        type: "object",
        properties: { approved: { type: "boolean" }, editedArgs },
        required: ["approved"],
      },
      expiresAt,
    };
  }

  /** Judges a call from an earlier run. Only a plain yes approves. */
  judge(call: ToolCall, input: RunInput, { stored }: AgentContext): Verdict {
    const asked = stored ? undefined : this.#asked.get(keyOf(call, input));
    if (asked) this.#asked.delete(keyOf(call, input));
    const answer = input.resume?.find(({ interruptId }) => interruptId === interruptIdOf(call));
    if (!answer) return { refusal: OUTCOME_UNKNOWN };
    const { status, payload } = answer;
    if (status !== "resolved" || !isObject(payload) || payload.approved !== true) return { refusal: NOT_APPROVED };
    return stored || (asked && !hasExpired(asked)) ? { editedArgs: payload.editedArgs } : { refusal: NOT_ASKED };
  }
}
