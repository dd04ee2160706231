import { isObject } from "../../protocol/json.ts";
import { sha256 } from "../../server/access.ts";
import { formatContextChange } from "./app-context.ts";
import type { ContextChain } from "./context-chain.ts";
import type { HistoryEntry } from "./history.ts";
import { MessageBuilder, type MessageOptions, type PromptMessage } from "./messages.ts";
import type { PortableTool } from "./tool-catalog.ts";

export interface PromptOptions extends MessageOptions {
  readonly instructions: string;
  readonly history: readonly HistoryEntry[];
  readonly contextChain: ContextChain;
  /** The reply that is requested. If the history ends with it, the provider paused it and is to continue it. */
  readonly replyId: string;
}

export interface Prompt {
  readonly system: string;
  readonly tools: readonly PortableTool[];
  readonly messages: readonly PromptMessage[];
  /** What the reply's thinking will be bound to, for a model that binds it. */
  readonly prefixHash?: string;
}

/** Replaces lone surrogates, which `slice` leaves of an emoji and providers reject as invalid JSON. */
function toWellFormed<T>(value: T): T {
  if (typeof value === "string") return value.toWellFormed() as T;
  if (Array.isArray(value)) return value.map(toWellFormed) as T;
  if (!isObject(value) || value instanceof URL) return value;
  return Object.fromEntries(Object.entries(value).map(toWellFormed)) as T;
}

/** Sends a user turn of several texts as one, which becomes the plain string that every chat template accepts. */
function joinTexts(message: PromptMessage): PromptMessage {
  if (message.role !== "user" || !message.content.every((part) => part.type === "text")) return message;
  return { role: "user", content: [{ type: "text", text: message.content.map(({ text }) => text).join("\n\n") }] };
}

/** Many chat templates raise an error for two user messages in a row, which a stop or a failure leaves behind. */
function mergeUserTurns(messages: readonly PromptMessage[]): PromptMessage[] {
  const merged: PromptMessage[] = [];
  for (const message of messages) {
    const previous = merged.at(-1);
    if (previous?.role === "user" && message.role === "user") previous.content.push(...message.content);
    else merged.push(message);
  }
  return merged;
}

/** Removes each reply's thinking if what precedes it has changed. Returns the hash of the prefix of the next reply. */
async function removeStaleThinking(header: unknown, { messages, prefixHashes }: MessageBuilder): Promise<string> {
  let hash = await sha256(JSON.stringify(header));
  let startIndex = 0;
  const extendHash = async (endIndex: number) => {
    if (endIndex > startIndex) hash = await sha256(hash + JSON.stringify(messages.slice(startIndex, endIndex)));
    startIndex = endIndex;
  };
  for (const [index, message] of messages.entries()) {
    if (message.role !== "assistant") continue;
    await extendHash(index);
    if (prefixHashes.get(message) !== hash)
      message.content = message.content.filter(({ type }) => type !== "reasoning");
  }
  if (messages.at(-1)?.role !== "assistant") await extendHash(messages.length);
  return hash;
}

/** Builds one request. While the instructions, tools and model stay the same, it extends the previous request. */
export async function buildPrompt(options: PromptOptions): Promise<Prompt> {
  const { instructions, transcript, history, contextChain, replyId, traits } = options;
  const builder = new MessageBuilder(options);
  const changesByAnchor = Map.groupBy(contextChain, ({ anchorId }) => anchorId);
  for (const entry of history) {
    if (entry.role === "user") builder.addUserMessage(entry);
    else builder.addReply(entry, entry.id === replyId);
    for (const change of changesByAnchor.get(entry.id) ?? []) builder.attachContext(formatContextChange(change));
  }
  if (history.at(-1)?.id !== replyId) builder.endWithInput();

  const trusted = transcript.list.flatMap((message) =>
    message.role === "system" || message.role === "developer" ? message.content : [],
  );
  const header = { system: [instructions, ...trusted].filter(Boolean).join("\n\n"), tools: options.tools.tools };
  const prefixHash = traits.bindsThinkingToPrefix ? await removeStaleThinking(header, builder) : undefined;
  const messages = traits.isChatCompletions ? mergeUserTurns(builder.messages).map(joinTexts) : builder.messages;
  return toWellFormed({ ...header, messages, prefixHash });
}
