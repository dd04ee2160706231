import type { JSONValue, ProviderMetadata } from "ai";
import { readArguments } from "../protocol/arguments.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import { createMediaPart, GENERATED_FILE_ACTIVITY } from "../protocol/media-types.ts";
import { randomId } from "../protocol/random-id.ts";
import type { AgentEvent } from "../protocol/types.ts";
import type { ModelPart } from "./model-call.ts";
import { type AssistantPart, encodeProviderState, type ProviderState } from "./prompt/provider-state.ts";
import type { ToolCatalog } from "./prompt/tool-catalog.ts";
import { INLINE_REASONING_ID } from "./think-tags.ts";

/** An event, or a part for the prompt log. */
type Output = AgentEvent | { messageId: string; part: AssistantPart };
type Outputs = Generator<Output>;

interface OpenReasoning {
  readonly messageId: string;
  providerOptions: ProviderMetadata | undefined;
}

interface OpenCall {
  readonly id: string;
  readonly providerId: string;
  /** If set, the arguments are not streamed, and are sent whole with the app's parameter names. */
  readonly mapArguments: ((input: JsonObject) => JsonObject) | undefined;
  hasArguments?: boolean;
}

export interface ReplyWriterOptions extends Pick<ProviderState, "modelKey" | "prefixHash"> {
  readonly replyId: string;
  readonly tools: ToolCatalog;
  /** Must include this reply's calls as soon as their events have been read. */
  isCallIdUsed(callId: string): boolean;
}

/** Returns the form in which a part that the chat does not show as text or a call goes back to its provider. */
function toOpaquePart(part: ModelPart): AssistantPart | undefined {
  const providerOptions = "providerMetadata" in part ? part.providerMetadata : undefined;
  if (part.type === "custom") return { type: "custom", kind: part.kind, providerOptions };
  if (part.type === "file" || part.type === "reasoning-file")
    return { type: part.type, data: part.file.base64, mediaType: part.file.mediaType, providerOptions };
  if (part.type !== "tool-call" && part.type !== "tool-result" && part.type !== "tool-error") return undefined;
  if (!part.providerExecuted) return undefined;
  const call = { toolCallId: part.toolCallId, toolName: part.toolName, providerOptions };
  if (part.type === "tool-call") return { type: "tool-call", ...call, input: part.input, providerExecuted: true };
  const output =
    part.type === "tool-result"
      ? ({ type: "json", value: part.output as JSONValue } as const)
      : ({ type: "error-json", value: part.error as JSONValue } as const);
  return { type: "tool-result", ...call, output };
}

/**
 * Converts the parts of one model reply to AG-UI events. Its text and calls share one assistant message. A message shows
 * its text before its calls, so text that follows a call or more reasoning starts another message.
 */
export class ReplyWriter {
  /** Whether the reply has text, a call or a file. */
  hasOutput = false;
  readonly #options: ReplyWriterOptions;
  #messageCount = 0;
  /** The assistant message that the next call joins. */
  #parentMessageId: string | undefined;
  #textMessageId: string | undefined;
  #textOptions: ProviderMetadata | undefined;
  /** Buffered until text follows, because the line breaks that models put between calls should make no message. */
  #whitespace = "";
  /** Anthropic streams its compaction summary as a text part. It is for the model only. */
  #summary: (AssistantPart & { type: "text" }) | undefined;
  readonly #reasoning = new Map<string, OpenReasoning>();
  readonly #calls: OpenCall[] = [];

  constructor(options: ReplyWriterOptions) {
    this.#options = options;
  }

  *write(part: ModelPart): Outputs {
    const opaquePart = toOpaquePart(part);
    if (opaquePart) yield* this.#storeOpaquePart(opaquePart);
    if ("providerExecuted" in part && part.providerExecuted) return;
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        yield* this.#writeTextPart(part);
        break;
      case "reasoning-start":
        yield* this.#startReasoning(part.id, part.providerMetadata);
        break;
      case "reasoning-delta":
      case "reasoning-end": {
        const open = this.#reasoning.get(part.id);
        if (!open) break;
        open.providerOptions = part.providerMetadata ?? open.providerOptions;
        if (part.type === "reasoning-end") yield* this.#endReasoning(part.id);
        else if (part.text) yield { type: "REASONING_MESSAGE_CONTENT", messageId: open.messageId, delta: part.text };
        break;
      }
      case "tool-input-start":
        yield* this.#startCall(part.id, part.toolName);
        break;
      case "tool-input-delta": {
        const call = this.#calls.findLast(({ providerId }) => providerId === part.id);
        if (call && !call.mapArguments) yield* this.#addArguments(call, part.delta);
        break;
      }
      case "tool-call":
        yield* this.#completeCall(part);
        break;
      case "file": {
        this.hasOutput = true;
        const content = { parts: [createMediaPart(part.file.base64, part.file.mediaType)] };
        yield {
          type: "ACTIVITY_SNAPSHOT",
          messageId: this.#createMessageId(),
          activityType: GENERATED_FILE_ACTIVITY,
          content,
        };
        break;
      }
      case "finish-step":
        yield* this.#endText();
        for (const providerId of this.#reasoning.keys()) yield* this.#endReasoning(providerId);
        for (const call of this.#calls.splice(0)) yield { type: "TOOL_CALL_END", toolCallId: call.id };
    }
  }

  #createMessageId(): string {
    return `${this.#options.replyId}.${this.#messageCount++}`;
  }

  #createStateEvent(subtype: "message" | "tool-call", entityId: string, state: ProviderState): AgentEvent {
    const encryptedValue = encodeProviderState({ modelKey: this.#options.modelKey, ...state });
    return { type: "REASONING_ENCRYPTED_VALUE", subtype, entityId, encryptedValue };
  }

  *#writeTextPart(part: Extract<ModelPart, { type: `text-${string}` }>): Outputs {
    const { providerMetadata } = part;
    if (part.type === "text-start" && providerMetadata?.anthropic?.type === "compaction")
      this.#summary = { type: "text", text: "", providerOptions: providerMetadata };
    if (this.#summary) {
      if (part.type === "text-delta") this.#summary.text += part.text;
      if (part.type !== "text-end") return;
      yield* this.#storeOpaquePart(this.#summary);
      this.#summary = undefined;
      return;
    }
    // A signature covers its own part only.
    if (part.type === "text-start" && this.#textOptions) yield* this.#endText();
    this.#textOptions = providerMetadata ?? this.#textOptions;
    if (part.type === "text-delta") yield* this.#appendText(part.text);
  }

  *#appendText(text: string): Outputs {
    const delta = this.#whitespace + text;
    this.#whitespace = this.#textMessageId || delta.trim() ? "" : delta;
    if (this.#whitespace || !delta) return;
    if (!this.#textMessageId) {
      this.hasOutput = true;
      this.#parentMessageId = this.#textMessageId = this.#createMessageId();
      yield { type: "TEXT_MESSAGE_START", messageId: this.#textMessageId, role: "assistant" };
    }
    yield { type: "TEXT_MESSAGE_CONTENT", messageId: this.#textMessageId, delta };
  }

  *#endText(): Outputs {
    const [messageId, providerOptions] = [this.#textMessageId, this.#textOptions];
    this.#textMessageId = this.#textOptions = undefined;
    this.#whitespace = "";
    if (!messageId) return;
    yield { type: "TEXT_MESSAGE_END", messageId };
    if (providerOptions) yield this.#createStateEvent("message", messageId, { providerOptions });
  }

  *#startReasoning(providerId: string, providerOptions?: ProviderMetadata): Outputs {
    yield* this.#endText();
    yield* this.#endReasoning(providerId);
    this.#parentMessageId = undefined;
    const messageId = this.#createMessageId();
    this.#reasoning.set(providerId, { messageId, providerOptions });
    yield { type: "REASONING_START", messageId };
    yield { type: "REASONING_MESSAGE_START", messageId, role: "reasoning" };
  }

  *#endReasoning(providerId: string, opaquePart?: AssistantPart): Outputs {
    const open = this.#reasoning.get(providerId);
    if (!open) return;
    const { messageId, providerOptions } = open;
    this.#reasoning.delete(providerId);
    // Reasoning that was written in tags is not resent, as the chat templates of such models expect.
    const omitsText = providerId === INLINE_REASONING_ID || opaquePart ? true : undefined;
    if (opaquePart) yield { messageId, part: opaquePart };
    yield { type: "REASONING_MESSAGE_END", messageId };
    yield this.#createStateEvent("message", messageId, {
      providerOptions,
      prefixHash: this.#options.prefixHash,
      omitsText,
    });
    yield { type: "REASONING_END", messageId };
  }

  /** Marks the part's position as AG-UI does that of redacted thinking: with an empty reasoning message. */
  *#storeOpaquePart(part: AssistantPart): Outputs {
    yield* this.#startReasoning("vitrine:opaque-part");
    yield* this.#endReasoning("vitrine:opaque-part", part);
  }

  *#startCall(providerId: string, calledName: string): Generator<Output, OpenCall> {
    yield* this.#endText();
    const { tools, isCallIdUsed } = this.#options;
    const toolCallName = tools.getOriginalName(calledName);
    // Without dashes, a new id fits the 40 characters that OpenAI allows.
    const id = providerId && !isCallIdUsed(providerId) ? providerId : `call_${randomId().replaceAll("-", "")}`;
    const call = { id, providerId, mapArguments: tools.getArgumentMapper(toolCallName) };
    this.#calls.push(call);
    this.hasOutput = true;
    this.#parentMessageId ??= this.#createMessageId();
    yield { type: "TOOL_CALL_START", toolCallId: id, toolCallName, parentMessageId: this.#parentMessageId };
    return call;
  }

  *#addArguments(call: OpenCall, delta: string): Outputs {
    if (!delta) return;
    call.hasArguments = true;
    yield { type: "TOOL_CALL_ARGS", toolCallId: call.id, delta };
  }

  *#completeCall({
    toolCallId,
    toolName,
    input,
    providerMetadata,
  }: Extract<ModelPart, { type: "tool-call" }>): Outputs {
    const open = this.#calls.find(({ providerId }) => providerId === toolCallId);
    const call = open ?? (yield* this.#startCall(toolCallId, toolName));
    this.#calls.splice(this.#calls.indexOf(call), 1);
    if (!call.hasArguments) {
      // Arguments that the SDK could not parse arrive as their raw text.
      const text = typeof input === "string" ? input : JSON.stringify(input);
      const parsed = call.mapArguments && readArguments(text);
      yield* this.#addArguments(call, isObject(parsed) ? JSON.stringify(call.mapArguments?.(parsed)) : text);
    }
    yield { type: "TOOL_CALL_END", toolCallId: call.id };
    if (providerMetadata) yield this.#createStateEvent("tool-call", call.id, { providerOptions: providerMetadata });
  }
}
