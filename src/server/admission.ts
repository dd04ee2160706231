import { BRANCHING, type Branching } from "../protocol/branches.ts";
import { VitrineError } from "../protocol/errors.ts";
import { type Contribution, Fold, pendingCalls } from "../protocol/fold.ts";
import { withHistory } from "../protocol/history.ts";
import { hasExpired, isResuming } from "../protocol/interrupts.ts";
import { isObject, jsonEqual } from "../protocol/json.ts";
import { forkIn, isNote } from "../protocol/notes.ts";
import { checkArguments } from "../protocol/schema.ts";
import { failureMessage, OUTCOME_UNKNOWN } from "../protocol/tool-results.ts";
import type { CallRef } from "../protocol/transcript.ts";
import type { Message, RunInput } from "../protocol/types.ts";

const SPOKEN: Message["role"][] = ["user", "tool"];
const CONVERSATION: Message["role"][] = [...SPOKEN, "assistant", "reasoning"];

/** Refuses an answer that could not be acted on, so that it does not use up the one answer that an interrupt takes. */
export async function checkAnswers(fold: Fold, { resume = [] }: RunInput): Promise<void> {
  for (const { interruptId, status, payload } of resume) {
    const interrupt = status === "resolved" && fold.openInterrupts.find(({ id }) => id === interruptId);
    if (!interrupt) continue;
    if (hasExpired(interrupt))
      throw new VitrineError(
        "interrupt_expired",
        `The interrupt "${interruptId}" has expired, and can only be cancelled.`,
      );
    const { properties } = interrupt.responseSchema ?? {};
    const schema = isObject(properties) && properties.editedArgs;
    if (!isObject(schema) || !isObject(payload) || payload.editedArgs === undefined) continue;
    const { error } = await checkArguments(schema, JSON.stringify(payload.editedArgs));
    if (error) throw new VitrineError("invalid_request", `editedArgs does not fit the tool. ${error.message}`);
  }
}

/**
 * Takes into a fold what a caller may add: its own messages and notes, the results of open calls, answers to open interrupts,
 * and state. It may bring a past conversation to an empty thread, but never instructions, and never a change to what
 * is stored. A caller that is not `inStep` has not read the thread, so its empty state is no wish to clear it.
 */
export function admit(fold: Fold, { messages, state, resume = [] }: RunInput, inStep: boolean): Required<Contribution> {
  const roles = fold.transcript.ids.length ? SPOKEN : CONVERSATION;
  const unchanged = jsonEqual(state, fold.state) || (!inStep && jsonEqual(state, {}));
  // A call that waits for approval gets its result from the agent, and a caller's would say that it had run.
  const held = new Set(
    fold.standing.interrupts.flatMap(({ reason, toolCallId }) => (reason === "tool_approval" ? toolCallId : [])),
  );
  const mayAdd = (message: Message) =>
    (isNote(message) && !forkIn(message)) ||
    (roles.includes(message.role) && !(message.role === "tool" && held.has(message.toolCallId)));
  return fold.admit({ messages: messages.filter(mayAdd), state: unchanged ? undefined : state, resume });
}

export function branchingIn({ forwardedProps }: RunInput): Branching | undefined {
  const given = isObject(forwardedProps) ? forwardedProps[BRANCHING] : undefined;
  return isObject(given) ? { at: String(given.at), select: given.select as number | undefined } : undefined;
}

/** Whether a request that added nothing was an answer, to an interrupt or a call, which another had given first. */
export function isOutvoted({ standing, transcript }: Fold, { resume = [], messages }: RunInput): boolean {
  // The same answer again retries a run that failed before it could use that.
  const stands = (answer: unknown) => standing.answers.some((given) => jsonEqual(given, answer));
  const last = messages.at(-1);
  const isRivalResult = last?.role === "tool" && !transcript.get(last.id) && transcript.findCall(last.toolCallId);
  const hasGoneOn = standing.run?.status !== "error" && transcript.list.at(-1)?.role !== "tool";
  return !resume.every(stands) || Boolean(isRivalResult && hasGoneOn);
}

/** Closes what the caller left open, since a run needs a result for each call, and silence never approves. */
export function closeTheRest(fold: Fold, { tools = [] }: RunInput): Required<Contribution> {
  const isCallers = (ref: CallRef) => tools.some(({ name }) => name === fold.transcript.call(ref)?.function.name);
  const open = pendingCalls(fold).filter((ref) => !isResuming(fold) || isCallers(ref));
  return fold.admit({
    messages: open.map((ref) => failureMessage(ref, OUTCOME_UNKNOWN)),
    resume: fold.openInterrupts.map(({ id }) => ({ interruptId: id, status: "cancelled" })),
  });
}

/** What an agent gets from a caller whose thread is not stored. */
export function statelessInput(input: RunInput): RunInput {
  const fold = new Fold();
  admit(fold, input, true);
  const { resume } = input;
  // Only the agent knows which of the open calls its interrupts were about.
  if (!resume?.length) closeTheRest(fold, input);
  return { ...withHistory(input, fold), ...(resume && { resume }) };
}
