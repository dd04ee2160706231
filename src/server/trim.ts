import type { Message } from "../protocol/types.ts";
import type { Source } from "./agent.ts";
import type { RuntimeOptions } from "./options.ts";

/** Providers refuse a call that is parted from its result, so what is left of such a pair goes too. */
function withWholePairs(kept: readonly Message[], all: readonly Message[]): Message[] {
  const resultsIn = (messages: readonly Message[]) =>
    new Set(messages.flatMap((message) => (message.role === "tool" ? message.toolCallId : [])));
  const [answered, stillAnswered, called] = [resultsIn(all), resultsIn(kept), new Set<string>()];
  return kept.flatMap((message): Message[] => {
    if (message.role === "tool") return called.has(message.toolCallId) ? [message] : [];
    if (message.role !== "assistant" || !message.toolCalls) return [message];
    const { toolCalls, ...text } = message;
    const whole = toolCalls.filter(({ id }) => stillAnswered.has(id) || !answered.has(id));
    for (const { id } of whole) called.add(id);
    return whole.length ? [{ ...text, toolCalls: whole }] : text.content ? [text] : [];
  });
}

/** An agent that is given what `trim` leaves of a thread. */
export function trimmed(source: Source, trim: RuntimeOptions["trimHistory"]): Source {
  if (!trim) return source;
  return async function* (input, context) {
    const kept = await trim(structuredClone(input.messages), { user: context.user, agentId: context.agentId });
    yield* source({ ...input, messages: withWholePairs(kept, input.messages) }, context);
  };
}
