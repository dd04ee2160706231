// `useChat` does not speak AG-UI. This writes each event as the one chunk of its own protocol that means the same.
import { EventSourceParserStream } from "eventsource-parser/stream";

function translator() {
  const call = { text: "" };
  const asParts = ({ id, role, content }) => ({ id, role, parts: [{ type: "text", text: content }] });
  return {
    MESSAGES_SNAPSHOT: ({ messages }) => ({ type: "data-history", data: messages.map(asParts), transient: true }),
    TEXT_MESSAGE_START: ({ messageId: id }) => ({ type: "text-start", id }),
    TEXT_MESSAGE_CONTENT: ({ messageId: id, delta }) => ({ type: "text-delta", id, delta }),
    TEXT_MESSAGE_END: ({ messageId: id }) => ({ type: "text-end", id }),
    TOOL_CALL_START({ toolCallId, toolCallName: toolName }) {
      call.toolName = toolName;
      return { type: "tool-input-start", toolCallId, toolName };
    },
    TOOL_CALL_ARGS({ toolCallId, delta }) {
      call.text += delta;
      return { type: "tool-input-delta", toolCallId, inputTextDelta: delta };
    },
    TOOL_CALL_END: ({ toolCallId }) => ({
      type: "tool-input-available",
      toolCallId,
      toolName: call.toolName,
      input: JSON.parse(call.text),
    }),
    TOOL_CALL_RESULT: ({ toolCallId, content }) => ({ type: "tool-output-available", toolCallId, output: content }),
    RUN_FINISHED: () => ({ type: "finish" }),
  };
}

export default ({ agentUrl }) =>
  async (_, res) => {
    const input = { threadId: "thread", runId: "run", messages: [] };
    const { body } = await fetch(agentUrl, { method: "POST", body: JSON.stringify(input) });
    const translate = translator();
    res.writeHead(200, { "content-type": "text/event-stream", "x-vercel-ai-ui-message-stream": "v1" });
    for await (const { data } of body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream())) {
      const event = JSON.parse(data);
      const chunk = translate[event.type]?.(event);
      if (chunk) res.write(`data: ${JSON.stringify(chunk)}\n\n`);
    }
    res.end("data: [DONE]\n\n");
  };
