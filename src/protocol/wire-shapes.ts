import { upgradeBinaryPart } from "./legacy.ts";
import { anything, boolean, list, number, object, oneOf, record, type Shape, string, union } from "./shape.ts";
import type { EventType } from "./types.ts";

type Fields = Record<string, Shape>;

const tagged = (required: Fields, optional?: Fields) => object({ type: string, ...required }, optional);

const source = union("type", {
  data: tagged({ value: string, mimeType: string }),
  url: tagged({ value: string }, { mimeType: string }),
  file: tagged({ value: string }, { mimeType: string, provider: string }),
});
const media = tagged({ source }, { id: string, metadata: anything });
const parts = list(
  union("type", {
    text: tagged({ text: string }, { id: string, metadata: anything }),
    image: media,
    audio: media,
    video: media,
    document: media,
    binary: (part, walk) => media(upgradeBinaryPart(part), walk),
  }),
);
const content: Shape = (value, walk) => (Array.isArray(value) ? parts : string)(value, walk);

const sealed = { encryptedValue: string, metadata: record };
const toolCall = object(
  { id: string, function: object({ name: string, arguments: string }) },
  { type: oneOf("function"), ...sealed },
);
const message = (required: Fields, optional?: Fields) =>
  object({ id: string, role: string, ...required }, { name: string, subagentRunId: string, ...sealed, ...optional });
const messages = list(
  union("role", {
    developer: message({ content: string }),
    system: message({ content: string }),
    user: message({ content }),
    assistant: message({}, { content: string, toolCalls: list(toolCall) }),
    tool: message({ content, toolCallId: string }, { error: string }),
    activity: message({ content: record, activityType: string }),
    reasoning: message({ content: string }),
  }),
);

const operation = (required?: Fields) => object({ op: string, path: string, ...required }, {}, true);
const withValue = operation({ value: anything });
const withFrom = operation({ from: string });
const patch = list(
  union("op", {
    add: withValue,
    replace: withValue,
    test: withValue,
    move: withFrom,
    copy: withFrom,
    remove: operation(),
  }),
);

export const RUN_INPUT = object(
  { threadId: string, runId: string, messages },
  {
    protocolVersion: string,
    parentRunId: string,
    state: anything,
    tools: list(object({ name: string }, { description: string, parameters: anything, metadata: record })),
    context: list(object({ description: string, value: string })),
    forwardedProps: anything,
    resume: list(
      object({ interruptId: string, status: oneOf("resolved", "cancelled") }, { payload: anything, metadata: record }),
    ),
  },
);

const interrupt = object(
  { id: string, reason: string },
  {
    message: string,
    toolCallId: string,
    responseSchema: record,
    expiresAt: string,
    subagentRunId: string,
    metadata: record,
  },
);
const outcome = union("type", {
  success: tagged({}, { pendingToolCallIds: list(string) }),
  interrupt: tagged({ interrupts: list(interrupt) }),
  cancelled: tagged({}),
});
const usage = list(
  object(
    {},
    {
      provider: string,
      model: string,
      inputTokens: number,
      outputTokens: number,
      totalTokens: number,
      reasoningTokens: number,
      cachedInputTokens: number,
      cacheWriteInputTokens: number,
    },
  ),
);

const runEvent = (required: Fields, optional?: Fields) =>
  tagged(required, { timestamp: number, rawEvent: anything, metadata: record, ...optional });
const event = (required: Fields, optional?: Fields) => runEvent(required, { subagentRunId: string, ...optional });

const ofRun = { threadId: string, runId: string };
const ofMessage = { messageId: string };
const ofCall = { toolCallId: string };
const ofSubagent = { subagentRunId: string };
const delta = { delta: string };
const speaker = { role: oneOf("assistant", "user", "system", "developer"), name: string };

export const EVENTS: Record<EventType, Shape> = {
  RUN_STARTED: runEvent(ofRun, { protocolVersion: string, parentRunId: string, input: RUN_INPUT }),
  RUN_FINISHED: runEvent(ofRun, { outcome, result: anything, usage }),
  RUN_ERROR: runEvent({ message: string }, { code: string, usage }),
  STEP_STARTED: event({ stepName: string }),
  STEP_FINISHED: event({ stepName: string }),
  TEXT_MESSAGE_START: event(ofMessage, speaker),
  TEXT_MESSAGE_CONTENT: event({ ...ofMessage, ...delta }),
  TEXT_MESSAGE_END: event(ofMessage),
  TEXT_MESSAGE_CHUNK: event({}, { ...ofMessage, ...speaker, ...delta }),
  TOOL_CALL_START: event({ ...ofCall, toolCallName: string }, { parentMessageId: string }),
  TOOL_CALL_ARGS: event({ ...ofCall, ...delta }),
  TOOL_CALL_END: event(ofCall),
  TOOL_CALL_CHUNK: event({}, { ...ofCall, toolCallName: string, parentMessageId: string, ...delta }),
  TOOL_CALL_RESULT: event({ ...ofMessage, ...ofCall, content }, { role: oneOf("tool") }),
  STATE_SNAPSHOT: event({ snapshot: anything }),
  STATE_DELTA: event({ delta: patch }),
  MESSAGES_SNAPSHOT: runEvent({ messages }),
  ACTIVITY_SNAPSHOT: event({ ...ofMessage, activityType: string, content: record }, { replace: boolean }),
  ACTIVITY_DELTA: event({ ...ofMessage, activityType: string, patch }),
  REASONING_START: event(ofMessage),
  REASONING_END: event(ofMessage),
  REASONING_MESSAGE_START: event({ ...ofMessage, role: oneOf("reasoning") }),
  REASONING_MESSAGE_CONTENT: event({ ...ofMessage, ...delta }),
  REASONING_MESSAGE_END: event(ofMessage),
  REASONING_MESSAGE_CHUNK: event({}, { ...ofMessage, ...delta }),
  REASONING_ENCRYPTED_VALUE: event({
    subtype: oneOf("message", "tool-call"),
    entityId: string,
    encryptedValue: string,
  }),
  SUBAGENT_STARTED: event(
    { ...ofSubagent, name: string },
    { description: string, parentSubagentRunId: string, parentToolCallId: string, parentMessageId: string },
  ),
  SUBAGENT_FINISHED: event(ofSubagent, {
    result: anything,
    outcome: union("type", { success: tagged({}), suspended: tagged({}, { interruptIds: list(string) }) }),
  }),
  SUBAGENT_ERROR: event({ ...ofSubagent, message: string }, { code: string }),
  RAW: event({ event: anything }, { source: string }),
  CUSTOM: event({ name: string, value: anything }),
};
