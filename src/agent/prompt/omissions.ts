import { getMediaParts } from "../../protocol/media-types.ts";
import { callsIn, type Transcript } from "../../protocol/transcript.ts";
import type { MessageOf } from "../../protocol/types.ts";
import type { Rejection } from "../model-errors.ts";
import { type HistoryEntry, hasOutput, listResults } from "./history.ts";

/** What of a message can be left out of a request: its attachments, all of it, or the provider's state in a reply. */
export type OmissionKind = "media" | "content" | "providerState";

export const getOmissionKey = (kind: OmissionKind, id: string): string => `${kind}:${id}`;

/** What the request for one reply showed about the input that a model rejects. */
export interface OmissionRecord {
  readonly replyId: string;
  readonly modelKey: string;
  /** The model rejected the request, and accepted it without these. */
  readonly keys?: readonly string[];
  /** A content filter cut off the reply. */
  readonly isFiltered?: true;
}

/** A failure may be transient, so an omission is permanent only once two consecutive replies have needed it. */
export function getConfirmedOmissions(
  history: readonly HistoryEntry[],
  records: readonly OmissionRecord[],
): Set<string> {
  const keysByReply = new Map(records.flatMap(({ replyId, keys }) => (keys ? [[replyId, new Set(keys)]] : [])));
  const keySets = history
    .filter(({ role }) => role === "assistant")
    .map(({ id }) => keysByReply.get(id) ?? new Set<string>());
  return new Set(keySets.flatMap((keys, index) => [...keys.intersection(keySets[index + 1] ?? new Set())]));
}

function hasProviderState(message: MessageOf<"assistant" | "reasoning">): boolean {
  return message.role === "reasoning" || [message, ...callsIn(message)].some(({ encryptedValue }) => encryptedValue);
}

/**
 * A provider does not say which part of a request it rejects, and one such part would fail every later request of the
 * thread. This lists the sets of omissions to try, likeliest first. None omits the user's new message, or the text of
 * the results that the model is about to read.
 */
export function listOmissionCandidates(
  history: readonly HistoryEntry[],
  transcript: Transcript,
  records: readonly OmissionRecord[],
  rejection: Rejection,
): string[][] {
  const filteredIds = new Set(records.flatMap(({ replyId, isFiltered }) => (isFiltered ? replyId : [])));
  const answerIndex = history.findLastIndex(
    (entry) => entry.role === "assistant" && hasOutput(entry) && !filteredIds.has(entry.id),
  );
  const userIndex = history.findLastIndex(({ role }) => role === "user");
  const isNewTurn = userIndex > answerIndex;
  const listKeys = (kind: "media" | "content", startIndex: number) =>
    history
      .slice(Math.max(0, startIndex), isNewTurn ? userIndex : undefined)
      .flatMap((entry): MessageOf<"user" | "tool">[] =>
        entry.role === "user" ? [entry] : listResults(entry, transcript),
      )
      .filter(({ content }) => kind === "content" || getMediaParts(content).length)
      .map(({ id }) => getOmissionKey(kind, id));

  const previous = records.findLast(({ replyId }) => replyId === history[answerIndex]?.id)?.keys ?? [];
  const [unansweredMedia, allMedia] = [listKeys("media", answerIndex), listKeys("media", 0)];
  const unansweredContent = isNewTurn ? listKeys("content", answerIndex) : [];
  const providerState = history
    .filter((entry) => entry.role === "assistant" && entry.messages.some(hasProviderState))
    .map(({ id }) => getOmissionKey("providerState", id));
  const candidates = {
    media: [unansweredMedia, allMedia],
    contentFilter: [unansweredContent],
    request: [
      unansweredMedia,
      allMedia,
      providerState,
      unansweredContent,
      [...allMedia, ...providerState, ...unansweredContent],
    ],
  };
  return [[], ...candidates[rejection]].map((keys) => [...new Set([...previous, ...keys])]);
}
