import type { AssistantModelMessage, FilePart, TextPart, ToolResultPart } from "ai";
import { escapeAppContext, splitAppContext } from "../../protocol/context-prompt.ts";
import { getFileName, getMediaParts, type MediaPart } from "../../protocol/media-types.ts";
import { addUniqueSuffix } from "../../protocol/tool-names.ts";
import { EDITED_ARGUMENTS, failedResult, OUTCOME_UNKNOWN, textOf } from "../../protocol/tool-results.ts";
import type { Transcript } from "../../protocol/transcript.ts";
import type { MessageOf } from "../../protocol/types.ts";
import type { ProviderTraits } from "../provider-traits.ts";
import type { ReplyGroup } from "./history.ts";
import { convertMediaPart, createOmissionNote, type SupportedUrls } from "./media.ts";
import { getOmissionKey } from "./omissions.ts";
import type { AssistantPart } from "./provider-state.ts";
import { convertReply, type ReplyContent } from "./reply-content.ts";
import type { ToolCatalog } from "./tool-catalog.ts";

type UserPart = TextPart | FilePart;

export type PromptMessage = Pick<AssistantModelMessage, "providerOptions"> &
  (
    | { role: "user"; content: UserPart[] }
    | { role: "assistant"; content: AssistantPart[] }
    | { role: "tool"; content: ToolResultPart[] }
  );

export interface MessageOptions {
  readonly transcript: Transcript;
  readonly traits: ProviderTraits;
  readonly supportedUrls: SupportedUrls;
  readonly tools: ToolCatalog;
  readonly opaqueParts: ReadonlyMap<string, AssistantPart>;
  readonly omittedKeys: ReadonlySet<string>;
}

const REJECTED = "the model's provider rejected it";

/** OpenAI's limit, which is the lowest. */
const MAX_CALL_ID_LENGTH = 40;

const createText = (text: string): TextPart => ({ type: "text", text });

/**
 * Builds a request's messages so that every provider accepts them: the first and last turns are the
 * user's, and each call has one result directly after it. Adding an entry never changes the earlier messages,
 * which keeps the prompt append-only.
 */
export class MessageBuilder {
  readonly messages: PromptMessage[] = [];
  /** For each reply that has one, the hash of the request that its thinking is bound to. */
  readonly prefixHashes = new Map<PromptMessage, string>();
  readonly #options: MessageOptions;
  readonly #callIds = new Set<string>();

  constructor(options: MessageOptions) {
    this.#options = options;
  }

  addUserMessage({ id, content }: MessageOf<"user">): void {
    const parts = (typeof content === "string" ? [createText(content)] : content).flatMap((part) => {
      if (part.type !== "text") return this.#convertMedia(part, id);
      return part.text.trim() ? createText(escapeAppContext(part.text)) : [];
    });
    if (this.#isOmitted("content", id))
      this.#addUserTurn([createText(`[A message was left out, because ${REJECTED}.]`)]);
    else if (parts.length) this.#addUserTurn(parts);
  }

  /** Ensures that the last message is one for the model to answer, and returns it. */
  endWithInput(): PromptMessage {
    const lastRole = this.messages.at(-1)?.role;
    if (lastRole !== "user" && lastRole !== "tool")
      this.#addUserTurn([createText(lastRole ? "[Continue.]" : "[The conversation starts.]")]);
    return this.messages.at(-1) as PromptMessage;
  }

  attachContext(appContext: string): void {
    const last = this.endWithInput();
    if (last.role === "tool") appendText((last.content.at(-1) as ToolResultPart).output, appContext);
    if (last.role === "user") {
      // Before the user's own words, because models answer a question best when it follows the data.
      const index = last.content.findIndex((part) => part.type !== "text" || splitAppContext(part.text).text);
      last.content.splice(index, 0, createText(appContext));
    }
  }

  addReply(reply: ReplyGroup, isPaused: boolean): void {
    const { tools, traits, opaqueParts } = this.#options;
    this.endWithInput();
    const isStateOmitted = this.#isOmitted("providerState", reply.id);
    const { parts, calls, prefixHash } = convertReply(reply, {
      tools,
      opaqueParts,
      isPaused,
      acceptsState: ({ modelKey = traits.modelKey }) => !isStateOmitted && modelKey === traits.modelKey,
      assignCallId: (callId) => this.#assignCallId(callId),
    });
    if (!parts.length) return;
    const message: PromptMessage = { role: "assistant", content: parts };
    this.messages.push(message);
    if (prefixHash) this.prefixHashes.set(message, prefixHash);
    if (calls.length) this.#addResults(calls);
  }

  #addUserTurn(content: UserPart[]): void {
    // Small models repeat this reply later, so it must be harmless for a user to read.
    if (this.messages.at(-1)?.role === "tool" && this.#options.traits.isChatCompletions)
      this.messages.push({ role: "assistant", content: [createText("OK.")] });
    this.messages.push({ role: "user", content });
  }

  #addResults(calls: ReplyContent["calls"]): void {
    const { transcript, traits } = this.#options;
    const attachments: UserPart[] = [];
    const content = calls.map(({ ref, part: { toolCallId, toolName } }): ToolResultPart => {
      const result = transcript.result(ref);
      const output = this.#convertResultText(result);
      const isSent = result && !this.#isOmitted("content", result.id);
      const media = isSent ? getMediaParts(result.content).flatMap((part) => this.#convertMedia(part, result.id)) : [];
      const images: { type: "file"; data: { type: "data"; data: string }; mediaType: string }[] = [];
      for (const part of media) {
        if (part.type === "text") appendText(output, part.text);
        else if (traits.isChatCompletions || output.type !== "text" || !isInlineImage(part))
          attachments.push(createText(`[The tool ${toolName} returned this file.]`), part);
        else images.push({ type: "file", data: { type: "data", data: part.data }, mediaType: part.mediaType });
      }
      const text = createText(output.value || "[The result is the attached file.]");
      if (media.length) output.value = text.text;
      return {
        type: "tool-result",
        toolCallId,
        toolName,
        output: images.length ? { type: "content", value: [text, ...images] } : output,
      };
    });
    this.messages.push({ role: "tool", content });
    // A tool message can hold only an image, and in Chat Completions no file at all.
    if (attachments.length) this.#addUserTurn(attachments);
  }

  #convertResultText(result: MessageOf<"tool"> | undefined): { type: "text" | "error-text"; value: string } {
    if (!result) return { type: "error-text", value: failedResult(OUTCOME_UNKNOWN).content };
    if (this.#isOmitted("content", result.id))
      return { type: "text", value: `[The call was made. Its result was left out, because ${REJECTED}.]` };
    const edited = result.metadata?.[EDITED_ARGUMENTS];
    const text = (edited ? `The user changed the arguments to ${edited}\n` : "") + textOf(result.content);
    return { type: result.error ? "error-text" : "text", value: escapeAppContext(text || (result.error ?? "")) };
  }

  #convertMedia(media: MediaPart, messageId: string): UserPart[] {
    if (this.#isOmitted("media", messageId)) return [createOmissionNote(getFileName(media), REJECTED)];
    const part = convertMediaPart(media, this.#options.supportedUrls);
    const needsLabel = this.#options.traits.isGemini && part.type === "file" && part.filename;
    return needsLabel ? [createText(escapeAppContext(`[File ${JSON.stringify(part.filename)}:]`)), part] : [part];
  }

  /** Another agent or provider may have written ids that repeat, or that Anthropic or OpenAI would reject. */
  #assignCallId(callId: string): string {
    const base = callId.replace(/[^\w-]/g, "_").slice(0, MAX_CALL_ID_LENGTH) || "call";
    const id = addUniqueSuffix(base, this.#callIds, MAX_CALL_ID_LENGTH, this.#callIds.size);
    this.#callIds.add(id);
    return id;
  }

  #isOmitted(...key: Parameters<typeof getOmissionKey>): boolean {
    return this.#options.omittedKeys.has(getOmissionKey(...key));
  }
}

function isInlineImage(part: FilePart): part is FilePart & { data: string } {
  return typeof part.data === "string" && part.mediaType.startsWith("image/");
}

/** Extends the one text of a result. Gemini 2 would get each further text part as another response to the call. */
function appendText(output: ToolResultPart["output"], text: string): void {
  const [first] = output.type === "content" ? output.value : [];
  if (first?.type === "text") first.text += `\n\n${text}`;
  else if (output.type === "text" || output.type === "error-text") output.value += output.value ? `\n\n${text}` : text;
}
