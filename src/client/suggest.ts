import { readArguments, unquoted } from "../protocol/arguments.ts";
import { coded, VitrineError } from "../protocol/errors.ts";
import { isObject } from "../protocol/json.ts";
import { randomId } from "../protocol/random-id.ts";
import { textOf } from "../protocol/tool-results.ts";
import type { AgentEvent } from "../protocol/types.ts";
import { readEvents } from "./read-events.ts";
import type { SuggestionList } from "./suggestions.ts";
import type { ThreadModel } from "./thread-model.ts";
import { contextOf } from "./turn.ts";

/** How much of the conversation the agent is shown: so many messages, of so many characters. */
const MESSAGES = 12;
const LENGTH = 2000;

const text = { type: "string" };
const TOOL = {
  name: "suggest",
  description: "Offers the user messages that they can send with one click.",
  parameters: {
    type: "object",
    properties: {
      suggestions: {
        type: "array",
        items: { type: "object", properties: { title: text, message: text }, required: ["title", "message"] },
      },
    },
    required: ["suggestions"],
  },
};

/** The conversation is quoted, and not replayed, so that an agent does not take its last request for a live one. */
function promptFor(thread: ThreadModel, instructions: string, count: number): string {
  const said = thread.replica.fold.transcript.list.flatMap((message): object[] =>
    (message.role === "user" || message.role === "assistant") && message.content
      ? [{ [message.role]: textOf(message.content).slice(0, LENGTH) }]
      : [],
  );
  return `Call ${TOOL.name} once, and no other tool, with up to ${count} messages that the user might send next, in their \
language, each with a title of a few words. ${instructions}\n\nThe conversation so far: ${JSON.stringify(said.slice(-MESSAGES))}`;
}

/** Asks the agent, in a run that is no part of the thread. A failure is reported, and gives none. */
export async function suggest(
  thread: ThreadModel,
  { instructions, count }: { instructions: string; count: number },
  signal: AbortSignal,
): Promise<SuggestionList["suggestions"]> {
  const { link } = thread;
  const { connection } = link;
  const input = {
    ...link.input(),
    threadId: randomId(),
    messages: [{ id: randomId(), role: "user", content: promptFor(thread, instructions, count) }],
    tools: [TOOL],
    context: contextOf(thread),
    forwardedProps: connection.options.forwardedProps ?? {},
  };
  let [callId, written] = ["", ""];
  const onEvent = (event: AgentEvent) => {
    if (event.type === "TOOL_CALL_START" && event.toolCallName === TOOL.name) callId ||= event.toolCallId;
    if (event.type === "TOOL_CALL_ARGS" && event.toolCallId === callId) written += event.delta;
    if (event.type === "RUN_ERROR") throw new VitrineError(event.code ?? "agent_error", event.message);
  };
  try {
    await readEvents(await connection.request(`${link.route}/suggest`, input, { signal }), onEvent, signal, connection);
  } catch (cause) {
    const { code, message } = coded(cause, "agent_error");
    if (!signal.aborted) connection.report(new VitrineError(code, `No suggestions were made. ${message}`, { cause }));
  }
  const args = readArguments(written);
  return [isObject(args) ? unquoted(args.suggestions) : []]
    .flat()
    .flatMap((item) => {
      const { message = item, title = message } = isObject(item) ? item : {};
      return typeof message === "string" && typeof title === "string" && message.trim()
        ? { title: title || message, message }
        : [];
    })
    .slice(0, count);
}
