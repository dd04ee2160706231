import { expect, test } from "vitest";
import { EventCheck } from "./event-check.ts";
import * as e from "./fixtures/events.ts";

function checkEvents(events, options) {
  const [emitted, warnings] = [[], []];
  const runIds = { threadId: "t", runId: "r" };
  const check = new EventCheck((event) => emitted.push(event), {
    runIds,
    onWarning: ({ code }) => warnings.push(code),
    ...options,
  });
  for (const event of events) check.push(event);
  check.end();
  return { emitted, warnings };
}
const omit = (event, ...names) => Object.fromEntries(Object.entries(event).filter(([name]) => !names.includes(name)));
const omitAll = (events, name) => events.map((event) => omit(event, name));

const anyId = expect.any(String);
const text = e.text("m", "Hi");
const reasoning = e.reasoning("m", "Hmm");
const call = e.call("c", "f", { n: 1 });
const step = [
  { type: "STEP_STARTED", stepName: "s" },
  { type: "STEP_FINISHED", stepName: "s" },
];
const subagent = { type: "SUBAGENT_STARTED", subagentRunId: "s", name: "helper" };
const operation = { op: "add", path: "/n", value: 1 };
const activity = { type: "ACTIVITY_SNAPSHOT", messageId: "a", activityType: "plan", content: {} };
const activityDelta = { type: "ACTIVITY_DELTA", messageId: "a", activityType: "plan", patch: [operation] };
const cancelled = { ...e.finished, outcome: { type: "cancelled" } };
const createSnapshot = (data) =>
  e.snapshot(
    { id: "m", role: "assistant", toolCalls: [{ id: "c", function: { name: "f", arguments: data } }] },
    { id: "r", role: "tool", toolCallId: "c", content: data },
  );

const RUN_REPAIRS = [
  ["run events without ids", [{ type: "RUN_STARTED" }, { type: "RUN_FINISHED" }], e.run()],
  ["no RUN_STARTED", [...text, e.finished], e.run(text)],
  ["a late RUN_STARTED", [e.stateSnapshot(1), ...e.run()], e.run(e.stateSnapshot(1))],
  ["RUN_STARTED twice", e.run(e.started), e.run()],
  ["RUN_FINISHED twice", e.run(e.finished), e.run()],
  ["RUN_ERROR without a message", [{ type: "RUN_ERROR" }], [{ type: "RUN_ERROR", message: expect.any(String) }]],
  [
    "RUN_ERROR with an error string and a numeric code",
    [{ type: "RUN_ERROR", error: "Busy", code: 503 }],
    [{ type: "RUN_ERROR", message: "Busy", code: "503" }],
  ],
  [
    "an outcome as a string and usage as an object",
    [e.started, { ...e.finished, outcome: "cancelled", usage: { inputTokens: 1 } }],
    [e.started, { ...cancelled, usage: [{ inputTokens: 1 }] }],
  ],
  ["a call left open by a cancelled run", [e.started, call[0], cancelled], [e.started, call[0], call[2], cancelled]],
];
const EVENT_REPAIRS = [
  ["text without START", text.slice(1), text],
  ["reasoning without START", reasoning.slice(1), reasoning],
  ["text without ids", omitAll(text, "messageId"), e.text(anyId, "Hi")],
  ["content alone, without an id", [omit(text[1], "messageId")], e.text(anyId, "Hi")],
  ["a chunk without an id", [{ type: "TEXT_MESSAGE_CHUNK", delta: "Hi" }], e.text(anyId, "Hi")],
  ["a numeric id", e.text(0, "Hi"), e.text("0", "Hi")],
  ["a null delta", e.text("m", null), e.text("m", "")],
  ["START twice", [text[0], ...text], text],
  ["END twice", [...text, text[2], ...call, call[2]], [...text, ...call]],
  ["END without START", [text[2], step[1]], []],
  ["reasoning after its END", [...reasoning, reasoning[1]], [...reasoning, ...reasoning]],
  ["reasoning without a role", omitAll(reasoning, "role"), reasoning],
  ["reasoning with the role assistant", reasoning.with(0, { ...reasoning[0], role: "assistant" }), reasoning],
  ["arguments without the id of the open call", [call[0], ...omitAll(call.slice(1), "toolCallId")], call],
  ["arguments as an object", call.with(1, e.callDelta("c", { n: 1 })), call],
  ["an open call with complete arguments", call.slice(0, 2), call],
  [
    "a result without a messageId",
    [omit(e.result("c", "1"), "messageId")],
    [{ ...e.result("c", "1"), messageId: anyId }],
  ],
  ["a result as an array of data", [e.result("c", [{ n: 1 }])], [e.result("c", '[{"n":1}]')]],
  ["a result without content", [e.result("c")], [e.result("c", "")]],
  ["objects for JSON strings in a snapshot", [createSnapshot({ n: 1 })], [createSnapshot('{"n":1}')]],
  ["STEP_FINISHED without a name", [step[0], omit(step[1], "stepName")], step],
  ["one operation for a patch", [{ type: "STATE_DELTA", delta: operation }], [e.stateDelta(operation)]],
  ["a patch as a string", [{ type: "STATE_DELTA", delta: JSON.stringify([operation]) }], [e.stateDelta(operation)]],
  ["an activity as a string", [{ ...activity, content: "{}" }], [activity]],
  ["an activity delta without a type", [activity, omit(activityDelta, "activityType")], [activity, activityDelta]],
  [
    "SUBAGENT_ERROR without fields",
    [subagent, { type: "SUBAGENT_ERROR" }],
    [subagent, { type: "SUBAGENT_ERROR", subagentRunId: "s", message: expect.any(String) }],
  ],
  ["an ISO timestamp", [{ ...activity, timestamp: "1970-01-01T00:00:01Z" }], [{ ...activity, timestamp: 1000 }]],
  ["RAW without an event", [{ type: "RAW" }], [{ type: "RAW", event: null }]],
].map(([name, written, expected]) => [name, e.run(written), e.run(expected)]);

test.for([...RUN_REPAIRS, ...EVENT_REPAIRS])(
  "%s: repaired with a warning, but not under strict",
  ([, written, expected]) => {
    const { emitted, warnings } = checkEvents(written);
    expect(emitted).toEqual(expected);
    expect(warnings).toContain("stream_repaired");
    expect(checkEvents(emitted, { strict: true })).toEqual({ emitted, warnings: [] });
    expect(() => checkEvents(written, { strict: true })).toThrow(expect.objectContaining({ code: "invalid_event" }));
  },
);

test.for([
  ["content without an id while two messages are open", [text[0], e.textStart("other"), omit(text[1], "messageId")]],
  ["a second START after content", [text[0], text[1], text[0]]],
  ["arguments of a call that was not started", call.slice(1)],
  ["arguments after their END", [...call, call[1]]],
  ["a call without a name", omitAll(call, "toolCallName")],
  ["an open call with truncated arguments", [call[0], e.callDelta("c", '{"n":1')]],
  ["an open call without arguments", [call[0]]],
  ["a result without a toolCallId", [...call, omit(e.result("c", "1"), "toolCallId")]],
  ["an open subagent", [subagent]],
  ["a state snapshot without a state", [{ type: "STATE_SNAPSHOT" }]],
  ["a second run inside the first", [{ ...e.started, runId: "other" }]],
])("%s: ambiguous, so it ends the run", ([, events]) => {
  expect(() => checkEvents(e.run(events))).toThrow(expect.objectContaining({ code: "invalid_event" }));
});
