import { readArguments } from "./arguments.ts";
import { pastCalls } from "./branches.ts";
import { cached } from "./cached.ts";
import type { Fold } from "./fold.ts";
import { isObject, tryParse } from "./json.ts";
import type { Message, RunInput, ToolCall } from "./types.ts";
import { LEGACY_INTERRUPT } from "./types.ts";

const wellFormedCalls = new WeakMap<ToolCall, ToolCall>();

/**
 * Providers reject a history with arguments that are not a JSON object. The result depends on `call` alone, so every
 * run sends the same text, and each call is parsed once.
 */
function toWellFormedCall(call: ToolCall): ToolCall {
  return cached(wellFormedCalls, call, () => {
    if (isObject(tryParse(call.function.arguments))) return call;
    const args = readArguments(call.function.arguments);
    return { ...call, function: { ...call.function, arguments: JSON.stringify(isObject(args) ? args : {}) } };
  });
}

/** Whether a message is the start of an answer that a failed run never finished. */
function isUnfinished(message: Message | undefined): boolean {
  return message?.role === "reasoning" || (message?.role === "assistant" && !message.toolCalls?.length);
}

function messagesFor({ transcript, standing }: Fold): Message[] {
  const messages: Message[] = [];
  const failedIds = new Set(standing.marks.flatMap(([id, mark]) => (mark === "failed" ? id : [])));
  // A retry asks again, and is not a request to continue half an answer. Later runs then omit that half too.
  const dropUnfinished = () => {
    while (isUnfinished(messages.at(-1))) messages.pop();
  };
  let followsFailure = false;
  for (const message of transcript.list) {
    if (message.role === "activity" || message.role === "tool") continue;
    if (followsFailure && message.role !== "user") dropUnfinished();
    followsFailure = failedIds.has(message.id);
    if (message.role !== "assistant" || !message.toolCalls) {
      messages.push(message);
      continue;
    }
    const results = message.toolCalls.map(({ id }) => transcript.result({ messageId: message.id, callId: id }));
    const toolCalls = message.toolCalls.map(toWellFormedCall);
    messages.push({ ...message, toolCalls }, ...results.filter((result) => result !== undefined));
  }
  if (standing.run?.status === "error") dropUnfinished();
  return messages;
}

const PAST_CALLS = `The user has rewritten part of this conversation. These calls were carried out before that, and their \
effects stand. Do not make them again.`;

function contextFor({ context = [] }: RunInput, { transcript }: Fold): RunInput["context"] {
  const past = pastCalls(transcript.list);
  return past.length ? [...context, { description: PAST_CALLS, value: JSON.stringify(past) }] : context;
}

/**
 * What an agent is given of a thread: its messages with each result directly after its call and without activities,
 * its state, and the answers to its interrupts.
 */
export function withHistory(input: RunInput, fold: Fold): RunInput {
  const { resume: _, ...request } = input;
  const { interrupts, answers } = fold.standing;
  const run = { ...request, context: contextFor(input, fold), messages: messagesFor(fold), state: fold.state };
  if (!answers.length) return run;
  const answer = interrupts[0]?.reason === LEGACY_INTERRUPT && answers.find(({ status }) => status === "resolved");
  // We made up the id of such an interrupt, so its answer goes back the way that LangGraph's adapter first took it. That
  // way cannot cancel, and the adapter asks again for ever unless it is told.
  return answer
    ? { ...run, forwardedProps: { ...(input.forwardedProps as object), command: { resume: answer.payload } } }
    : { ...run, resume: [...answers] };
}
