import { messagesOf } from "../a2ui/activities.ts";
import { BASIC } from "../a2ui/catalog.ts";
import { describeAction, type UserAction } from "../a2ui/messages.ts";
import { Processor } from "../a2ui/processor.ts";
import { describeTool } from "../a2ui/prompt.ts";
import { Fold, pendingCalls } from "../protocol/fold.ts";
import { isObject } from "../protocol/json.ts";
import { randomId } from "../protocol/random-id.ts";
import { failedResult } from "../protocol/tool-results.ts";
import { callsIn, keyOfCall } from "../protocol/transcript.ts";
import type { AgentEvent, MessageOf, RunInput } from "../protocol/types.ts";
import type { Middleware } from "./agent.ts";

/** An action as a message, unless the client has sent it as one already, as ours does. */
function actionOf({ forwardedProps, messages, runId }: RunInput): MessageOf<"user"> | undefined {
  const action =
    isObject(forwardedProps) && isObject(forwardedProps.a2uiAction) && forwardedProps.a2uiAction.userAction;
  const content = isObject(action) && describeAction(action as unknown as UserAction);
  return content && messages.at(-1)?.content !== content ? { id: `${runId}-action`, role: "user", content } : undefined;
}

/** A result for each open call of the tool, by what the thread's surfaces make of it. */
function results(toolName: string, fold: Fold): AgentEvent[] {
  const { transcript } = fold;
  const open = pendingCalls(fold).filter((ref) => transcript.call(ref)?.function.name === toolName);
  const processor = new Processor(() => BASIC);
  for (const message of open.length ? transcript.list : []) {
    for (const call of callsIn(message)) {
      const ref = { messageId: message.id, callId: call.id };
      processor.feed(keyOfCall(ref), messagesOf(toolName, call, transcript.result(ref)));
    }
  }
  return open.map((ref) => {
    const problem = processor.problemOf(keyOfCall(ref));
    return {
      type: "TOOL_CALL_RESULT",
      messageId: randomId(),
      toolCallId: ref.callId,
      ...(problem ? failedResult(problem) : { content: '{"status":"rendered"}' }),
    };
  });
}

/** A2UI for a client that does not bring the tool: offers it with the basic catalog, answers it, and passes actions on. */
export function a2uiMiddleware(toolName: string): Middleware {
  return async function* (input, next) {
    const action = actionOf(input);
    const messages = action ? [...input.messages, action] : input.messages;
    if (input.tools.some(({ name }) => name === toolName)) return yield* next({ ...input, messages });

    const fold = new Fold();
    fold.admit({ messages, state: input.state });
    for await (const event of next({ ...input, messages, tools: [...input.tools, describeTool(toolName, BASIC)] })) {
      if (event.type === "RUN_FINISHED" && event.outcome?.type !== "cancelled") yield* results(toolName, fold);
      fold.apply(event);
      yield event;
    }
  };
}
