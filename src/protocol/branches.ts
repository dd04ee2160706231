import { readArguments } from "./arguments.ts";
import { VitrineError } from "./errors.ts";
import type { Fold } from "./fold.ts";
import { jsonEqual } from "./json.ts";
import { FORK, type Fork, forkIn, isNote, NOTE_PREFIX } from "./notes.ts";
import { failureMessage, NOT_APPROVED, OUTCOME_UNKNOWN, textOf } from "./tool-results.ts";
import { callsIn, Transcript } from "./transcript.ts";
import type { Message, ToolCall } from "./types.ts";
import { uiIdIn } from "./ui-ids.ts";

/** In the `forwardedProps` of a save: a `Branching`, which comes before its messages. */
export const BRANCHING = "vitrine:branching";

/** Sets aside the message `at` and all after it, or else returns to one of the branches of the fork `at`. */
export interface Branching {
  readonly at: string;
  readonly select?: number | undefined;
}

/** The ids of some messages and of their calls. */
export const idsIn = (messages: readonly Message[]): string[] =>
  messages.flatMap((message) => [message, ...callsIn(message)]).map(({ id }) => id);

/** The messages of every branch that is set aside at a fork, and at the forks within those. */
export function setAside({ branches }: Fork): Message[][] {
  return branches.flatMap((branch) => [
    branch,
    ...branch.flatMap((message) => (forkIn(message) ? setAside(forkIn(message) as Fork) : [])),
  ]);
}

/** Nothing in a branch that is left may still wait for an answer. */
function closeOpenCalls(fold: Fold): void {
  const { interrupts, answers } = fold.standing;
  const wasHeld = (callId: string) => !answers.length && interrupts.some(({ toolCallId }) => toolCallId === callId);
  fold.admit({
    messages: fold.transcript.unanswered.map((ref) =>
      failureMessage(ref, wasHeld(ref.callId) ? NOT_APPROVED : OUTCOME_UNKNOWN),
    ),
  });
}

/**
 * Changes which branch a thread is on. The transcript is always one straight conversation, so nothing that reads it
 * knows of branches: the others wait inside a note, which stands where they part.
 */
export function branch(fold: Fold, { at, select }: Branching): void {
  const target = fold.transcript.get(at);
  const fits =
    select === undefined
      ? target && !isNote(target) && target.role !== "tool"
      : target && forkIn(target)?.branches[select];
  if (!fits || (select !== undefined && !Number.isInteger(select)))
    throw new VitrineError("invalid_request", `The thread cannot branch at "${at}".`);
  closeOpenCalls(fold);

  const { list, ids } = fold.transcript;
  const position = ids.indexOf(at);
  // A message that directly follows a fork makes one more branch of that.
  const candidate = select === undefined ? position - 1 : position;
  const forkAt = forkIn(list[candidate]) ? candidate : undefined;
  const note = list[forkAt ?? -1];
  const { index, branches } = forkIn(note) ?? { index: 0, branches: [[]] };
  const after = list.slice(forkAt === undefined ? position : forkAt + 1);

  // A note about something before the fork, such as an undo, holds on every branch.
  const before = list.slice(0, forkAt ?? position);
  const shared = new Set(idsIn(before));
  const isShared = (message: Message) =>
    message.role === "activity" &&
    isNote(message) &&
    shared.has(String(message.content.key ?? message.content.ui).split("\n")[0] as string);
  const left = branches.with(
    index,
    after.filter((message) => !isShared(message)),
  );
  const content = {
    index: select ?? left.length,
    branches: select === undefined ? [...left, []] : left.with(select, []),
  };
  const fork: Message = { id: note?.id ?? `${at}-fork`, role: "activity", activityType: NOTE_PREFIX + FORK, content };
  const { run: _, ...standing } = fold.standing;
  const messages = [...before, ...after.filter(isShared), fork, ...(left[select ?? -1] ?? [])];
  fold.restore(messages, fold.state, { ...standing, interrupts: [], answers: [] });
}

/** A call that has had its effect. */
export interface PastCall {
  readonly name: string;
  readonly arguments: string;
  readonly result: string;
  readonly error?: string | undefined;
}

/** Showing or editing a UI has no effect beyond its branch, and a call that was refused has none at all. */
export function effectsIn(messages: readonly Message[]): PastCall[] {
  const transcript = new Transcript(() => {});
  transcript.replaceAll(messages);
  return messages.flatMap((message) =>
    callsIn(message).flatMap((call) => {
      const result = transcript.result({ messageId: message.id, callId: call.id });
      const hadEffect = result && !uiIdIn(result) && (result.error === undefined || result.error === OUTCOME_UNKNOWN);
      return hadEffect ? { ...call.function, result: textOf(result.content), error: result.error } : [];
    }),
  );
}

/** Takes out of `past` the call that this one repeats, if any. */
export function takeRepeated(past: PastCall[], call: ToolCall["function"]): PastCall | undefined {
  const index = past.findIndex(
    ({ name, arguments: text }) => name === call.name && jsonEqual(readArguments(text), readArguments(call.arguments)),
  );
  return index < 0 ? undefined : past.splice(index, 1)[0];
}

/** In the turn that began a branch: the calls that were carried out on the others, and have not been asked for again. */
export function pastCalls(messages: readonly Message[]): PastCall[] {
  const turn = Math.max(0, messages.findLastIndex(({ role }) => role === "user") - 1);
  return messages.slice(turn).flatMap((message, offset) => {
    const fork = forkIn(message);
    if (!fork) return [];
    // The branches may have repeated each other, and had the effect once between them.
    const past: PastCall[] = [];
    for (const branch of setAside(fork)) {
      const others = [...past];
      past.push(...effectsIn(branch).filter((call) => !takeRepeated(others, call)));
    }
    for (const call of effectsIn(messages.slice(turn + offset))) takeRepeated(past, call);
    return past;
  });
}
