import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../protocol/errors.ts";
import { randomId } from "../protocol/random-id.ts";
import type { AgentEvent, Message, RunInput } from "../protocol/types.ts";
import type { AgentObject } from "../server/agent.ts";
import { eventsOf } from "./message-events.ts";
import { answerOf, argumentsText, type Reply, type ScriptOptions } from "./script.ts";

/** One run's answer: a reply, or else the events to send between its start and its end. */
export type AgentReply = Reply | readonly AgentEvent[];

export interface ScriptedAgent extends AgentObject {
  /** What each run so far was given. */
  readonly inputs: RunInput[];
}

function eventsFor(reply: Exclude<Reply, string>, chunkSize: number): AgentEvent[] {
  const toolCalls = (reply.toolCalls ?? []).map(({ name, args }) => ({
    id: randomId(),
    type: "function" as const,
    function: { name, arguments: argumentsText(args) },
  }));
  const messages: Message[] = [
    { id: randomId(), role: "reasoning", content: reply.reasoning ?? "" },
    { id: randomId(), role: "assistant", content: reply.text ?? "", toolCalls },
  ];
  const events = messages.flatMap((message) => eventsOf(message, chunkSize));
  return reply.error === undefined ? events : [...events, { type: "RUN_ERROR", message: messageOf(reply.error) }];
}

/**
 * An AG-UI agent that plays a script, one reply for each run. It needs no model and no `ai` package.
 *
 * @example
 * const agent = scriptedAgent([{ toolCalls: [{ name: "showWeather", args: { city: "Oslo" } }] }, "It is raining."]);
 * const runtime = new CopilotRuntime({ agents: { default: agent }, store: memoryStore() });
 */
export function scriptedAgent(
  script: readonly AgentReply[] | ((input: RunInput) => AgentReply | Promise<AgentReply>),
  { delayMs = 0, chunkSize = 8 }: ScriptOptions = {},
): ScriptedAgent {
  const inputs: RunInput[] = [];
  return {
    description: "A scripted agent",
    inputs,
    async *run(input, { signal }) {
      const { threadId, runId } = input;
      inputs.push(input);
      const answer = await answerOf(script, inputs);
      const reply = typeof answer === "string" ? { text: answer } : answer;
      const events = "length" in reply ? reply : eventsFor(reply, chunkSize);
      yield { type: "RUN_STARTED", threadId, runId };
      for (const event of events) {
        yield event;
        if (delayMs && "delta" in event) await sleep(delayMs, undefined, { signal });
      }
      if (!/^RUN_(ERROR|FINISHED)$/.test(events.at(-1)?.type ?? "")) yield { type: "RUN_FINISHED", threadId, runId };
    },
  };
}
