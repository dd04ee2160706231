import type { ToolCallPart } from "ai";
import { readArguments } from "../../protocol/arguments.ts";
import { isObject } from "../../protocol/json.ts";
import type { CallRef } from "../../protocol/transcript.ts";
import type { ToolCall } from "../../protocol/types.ts";
import type { ReplyGroup } from "./history.ts";
import { type AssistantPart, decodeProviderState, type ProviderState } from "./provider-state.ts";
import type { ToolCatalog } from "./tool-catalog.ts";

export interface ReplyOptions {
  readonly tools: ToolCatalog;
  /** By the id of the reasoning message that marks each one's position. */
  readonly opaqueParts: ReadonlyMap<string, AssistantPart>;
  /** Whether the provider's state goes back. */
  acceptsState(state: ProviderState): boolean;
  /** Returns an id for a call that is valid, and unique in the request. */
  assignCallId(callId: string): string;
  /** Whether the model is to continue this reply, so that a call which the provider runs may still lack its result. */
  readonly isPaused: boolean;
}

export interface ReplyContent {
  readonly parts: AssistantPart[];
  readonly calls: { readonly ref: CallRef; readonly part: ToolCallPart }[];
  readonly prefixHash: string | undefined;
}

/** Converts a reply to the parts that its provider sent, in their order. */
export function convertReply({ messages }: ReplyGroup, options: ReplyOptions): ReplyContent {
  const { tools, opaqueParts, acceptsState, assignCallId, isPaused } = options;
  const parts: AssistantPart[] = [];
  const calls: ReplyContent["calls"] = [];
  let prefixHash: string | undefined;

  function getProviderOptions(entity: { encryptedValue?: string }): Pick<ToolCallPart, "providerOptions"> {
    const state = decodeProviderState(entity);
    return state.providerOptions && acceptsState(state) ? { providerOptions: state.providerOptions } : {};
  }

  function addCall(messageId: string, call: ToolCall): void {
    const input = readArguments(call.function.arguments);
    const part: ToolCallPart = {
      type: "tool-call",
      toolCallId: assignCallId(call.id),
      // Providers reject arguments that are not an object. The call's result says what was wrong with them.
      ...tools.toPortableCall(call.function.name, isObject(input) ? input : {}),
      ...getProviderOptions(call),
    };
    parts.push(part);
    calls.push({ ref: { messageId, callId: call.id }, part });
  }

  for (const message of messages) {
    if (message.role === "assistant") {
      if (message.content?.trim()) parts.push({ type: "text", text: message.content, ...getProviderOptions(message) });
      for (const call of message.toolCalls ?? []) addCall(message.id, call);
      continue;
    }
    const state = decodeProviderState(message);
    if (!acceptsState(state)) continue;
    prefixHash ??= state.prefixHash;
    const part: AssistantPart | undefined = state.omitsText
      ? opaqueParts.get(message.id)
      : { type: "reasoning", text: message.content, ...getProviderOptions(message) };
    if (part) parts.push(part);
  }

  const resultIds = new Set(parts.map((part) => part.type === "tool-result" && part.toolCallId));
  const lacksResult = (part: AssistantPart) =>
    part.type === "tool-call" && part.providerExecuted && !resultIds.has(part.toolCallId);
  const complete = isPaused ? parts : parts.filter((part) => !lacksResult(part));
  // Providers reject reasoning that nothing follows, as a stop can leave it.
  while (complete.at(-1)?.type === "reasoning") complete.pop();
  return { parts: complete, calls, prefixHash };
}
