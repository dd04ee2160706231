import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { randomId } from "../protocol/random-id.ts";
import { failedResult } from "../protocol/tool-results.ts";
import type { AgentEvent } from "../protocol/types.ts";
import { getWrittenCalls } from "./tool-calls.ts";

/** Turns a graph's stream of messages into AG-UI events. Parallel nodes may interleave theirs. */
export class Translator {
  /** The calls that have no result yet. */
  readonly unanswered = new Set<string>();
  /** The event that ends each text and call that is open, by its place. */
  readonly #open = new Map<string, AgentEvent>();

  *message(message: BaseMessage): Generator<AgentEvent> {
    if (ToolMessage.isInstance(message)) yield* this.#result(message);
    else if (AIMessage.isInstance(message)) yield* this.#reply(message);
  }

  /** LangGraph does not say when a message ends, only when a step has. */
  *closeAll(): Generator<AgentEvent> {
    yield* this.#open.values();
    this.#open.clear();
  }

  *#reply(message: AIMessage): Generator<AgentEvent> {
    const { id: messageId = randomId(), text: delta } = message;
    if (delta && !this.#open.has(messageId)) {
      this.#open.set(messageId, { type: "TEXT_MESSAGE_END", messageId });
      yield { type: "TEXT_MESSAGE_START", messageId, role: "assistant" };
    }
    if (delta) yield { type: "TEXT_MESSAGE_CONTENT", messageId, delta };

    for (const { id, index, name = "", args } of getWrittenCalls(message)) {
      const place = `${messageId}\n${index ?? id}`;
      const open = this.#open.get(place);
      const toolCallId = open?.type === "TOOL_CALL_END" ? open.toolCallId : (id ?? randomId());
      if (!open) {
        this.#open.set(place, { type: "TOOL_CALL_END", toolCallId });
        this.unanswered.add(toolCallId);
        yield { type: "TOOL_CALL_START", toolCallId, toolCallName: name, parentMessageId: messageId };
      }
      if (args) yield { type: "TOOL_CALL_ARGS", toolCallId, delta: args };
    }
  }

  *#result({ tool_call_id: toolCallId, text, status }: ToolMessage): Generator<AgentEvent> {
    for (const [place, end] of this.#open) {
      if (end.type !== "TOOL_CALL_END" || end.toolCallId !== toolCallId) continue;
      this.#open.delete(place);
      yield end;
    }
    this.unanswered.delete(toolCallId);
    // What a tool threw may hold secrets, so the browser hears only that it failed.
    const result = status === "error" ? failedResult("The tool failed.") : { content: text };
    yield { type: "TOOL_CALL_RESULT", messageId: randomId(), toolCallId, ...result };
  }
}
