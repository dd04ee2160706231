import { coded, VitrineError } from "../protocol/errors.ts";
import type { Fold } from "../protocol/fold.ts";
import { getFileName, getMediaParts } from "../protocol/media-types.ts";
import { NOT_APPROVED } from "../protocol/tool-results.ts";
import type { AgentEvent, ContextEntry } from "../protocol/types.ts";
import type { AgentContext } from "../server/agent.ts";
import { callModel, type ModelRequest } from "./model-call.ts";
import { classifyRejection } from "./model-errors.ts";
import { includesState, listContextValues } from "./prompt/app-context.ts";
import { type ContextChain, extendContextChain, loadContextChain } from "./prompt/context-chain.ts";
import { groupHistory, type HistoryEntry, listResults } from "./prompt/history.ts";
import type { SupportedUrls } from "./prompt/media.ts";
import { getConfirmedOmissions, listOmissionCandidates, type OmissionRecord } from "./prompt/omissions.ts";
import { buildPrompt } from "./prompt/prompt.ts";
import type { PromptLog } from "./prompt/prompt-log.ts";
import type { AssistantPart } from "./prompt/provider-state.ts";
import type { ToolCatalog } from "./prompt/tool-catalog.ts";
import { ReplyWriter } from "./reply.ts";
import { hasState } from "./state-tools.ts";
import { extractThinkTags } from "./think-tags.ts";

export interface ModelStepOptions extends Omit<ModelRequest, "prompt">, Pick<AgentContext, "warn"> {
  instructions: string;
  appContext: readonly ContextEntry[];
  userId: string | undefined;
  tools: ToolCatalog;
  /** Whether a call of this tool can by itself answer the user, as one that shows a UI does. */
  hasVisibleEffect(toolName: string): boolean;
  supportedUrls: SupportedUrls;
  fold: Fold;
  promptLog: PromptLog;
}

/** Anthropic's finish reasons for a reply that it continues when it is sent back. */
const PAUSE_REASONS = new Set<string | undefined>(["pause_turn", "compaction"]);

/** Gets one reply from the model, and applies its events to the fold. */
export class ModelStep {
  /** Whether the provider paused the reply, so that `stream` must be called again. */
  isPaused = false;
  readonly #replyId: string;
  readonly #options: ModelStepOptions;
  readonly #history: readonly HistoryEntry[];
  #contextChain: ContextChain | undefined;
  /** What this reply's requests omit beyond the confirmed omissions. */
  #omittedKeys: readonly string[] = [];
  /** Set once the reply has produced an event, after which its request cannot be retried. */
  #writer: ReplyWriter | undefined;

  constructor(replyId: string, options: ModelStepOptions) {
    this.#replyId = replyId;
    this.#options = options;
    this.#history = groupHistory(options.fold.transcript.list);
    if (!this.#history.length) throw new VitrineError("invalid_request", "The run has no message to answer.");
  }

  async *stream(): AsyncGenerator<AgentEvent> {
    this.#contextChain ??= await this.#updateContext();
    try {
      yield* this.#callModel();
    } catch (error) {
      yield* this.#retryWithOmissions(coded(error, "model_error"));
    }
    if (!this.isPaused && !this.#options.signal.aborted && !this.#writer?.hasOutput && this.#isAnswerRequired())
      throw new VitrineError("model_error", "The model's reply was empty.");
  }

  async #updateContext(): Promise<ContextChain> {
    const { promptLog, fold, appContext, userId } = this.#options;
    const history = this.#history;
    const [chain, parts] = await Promise.all([loadContextChain(promptLog, history, userId), this.#loadOpaqueParts()]);
    const values = listContextValues(appContext, hasState(fold.state) || includesState(chain) ? fold.state : undefined);
    // The only opaque text is Anthropic's compaction summary.
    const compactionIndex = history.findLastIndex(
      (entry) => entry.role === "assistant" && entry.messages.some(({ id }) => parts.get(id)?.type === "text"),
    );
    return extendContextChain(promptLog, chain, { history, userId, values, compactionIndex });
  }

  async #loadOpaqueParts(): Promise<Map<string, AssistantPart>> {
    return new Map((await this.#options.promptLog.list("parts")).map(({ messageId, part }) => [messageId, part]));
  }

  async #loadOmissions(): Promise<OmissionRecord[]> {
    const { promptLog, traits } = this.#options;
    return (await promptLog.list("omissions")).filter(({ modelKey }) => modelKey === traits.modelKey);
  }

  #recordOmission(fields: Pick<OmissionRecord, "keys" | "isFiltered">): Promise<void> {
    const { promptLog, traits } = this.#options;
    return promptLog.append("omissions", { replyId: this.#replyId, modelKey: traits.modelKey, ...fields });
  }

  async *#callModel(): AsyncGenerator<AgentEvent> {
    const { fold, promptLog, traits, tools } = this.#options;
    const { transcript } = fold;
    const replyId = this.#replyId;
    const confirmedKeys = getConfirmedOmissions(this.#history, await this.#loadOmissions());
    const prompt = await buildPrompt({
      ...this.#options,
      transcript,
      replyId,
      history: this.isPaused ? groupHistory(transcript.list) : this.#history,
      contextChain: this.#contextChain ?? [],
      opaqueParts: await this.#loadOpaqueParts(),
      omittedKeys: confirmedKeys.union(new Set(this.#omittedKeys)),
    });
    const isCallIdUsed = (callId: string) => transcript.findCall(callId) !== undefined;
    const writer =
      this.#writer ??
      new ReplyWriter({ replyId, tools, modelKey: traits.modelKey, prefixHash: prompt.prefixHash, isCallIdUsed });
    this.isPaused = false;
    for await (const part of extractThinkTags(callModel({ ...this.#options, prompt }))) {
      if (part.type === "finish-step")
        this.isPaused = PAUSE_REASONS.has(part.rawFinishReason) && !transcript.unanswered.length;
      for (const output of writer.write(part)) {
        if (!this.#writer && this.#omittedKeys.length) await this.#recordOmission({ keys: this.#omittedKeys });
        this.#writer = writer;
        if ("type" in output) yield fold.apply(output);
        else await promptLog.append("parts", output);
      }
    }
  }

  /** Finds the earlier input that the provider rejects, by leaving it out. */
  async *#retryWithOmissions(error: VitrineError): AsyncGenerator<AgentEvent> {
    const { fold, signal, warn } = this.#options;
    const rejection = classifyRejection(error);
    if (this.#writer && rejection === "contentFilter") await this.#recordOmission({ isFiltered: true });
    if (this.#writer || !rejection) throw error;
    const records = await this.#loadOmissions();
    const confirmedKeys = getConfirmedOmissions(this.#history, records);
    const attempts = new Set([""]);
    for (const candidate of listOmissionCandidates(this.#history, fold.transcript, records, rejection)) {
      const keys = candidate.filter((key) => !confirmedKeys.has(key));
      if (attempts.has(keys.join())) continue;
      attempts.add(keys.join());
      this.#omittedKeys = keys;
      try {
        yield* this.#callModel();
        const message = `The model's provider rejected a request, and accepted it without ${keys.slice(0, 10).join(", ")}.`;
        if (!signal.aborted) warn?.(new VitrineError("model_error", message, { cause: error.cause }));
        return;
      } catch (retryError) {
        if (this.#writer || !classifyRejection(coded(retryError, "model_error"))) throw retryError;
      }
    }
    throw this.#nameAttachments(error);
  }

  #nameAttachments(error: VitrineError): VitrineError {
    const last = this.#history.at(-1);
    const media = last?.role === "user" ? getMediaParts(last.content) : [];
    if (!media.length) return error;
    const names = media.map((part) => JSON.stringify(getFileName(part) ?? part.source.mimeType ?? part.type));
    const message = `${error.message} The model may not accept ${names.join(", ")}. Send another message to continue.`;
    return new VitrineError(error.code, message, { cause: error.cause });
  }

  /** A model may have nothing to add after a call that showed something, or that the user declined. */
  #isAnswerRequired(): boolean {
    const { fold, hasVisibleEffect } = this.#options;
    const { transcript } = fold;
    const last = this.#history.at(-1);
    if (last?.role !== "assistant") return true;
    return !listResults(last, transcript).some(({ toolCallId, content, error }) => {
      if (error !== undefined) return error === NOT_APPROVED;
      const ref = transcript.findCall(toolCallId);
      return getMediaParts(content).length || hasVisibleEffect((ref && transcript.call(ref)?.function.name) ?? "");
    });
  }
}
