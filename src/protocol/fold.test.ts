import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EventCheck } from "./event-check.ts";
import * as e from "./fixtures/events.ts";
import { noOutsideData, outsideSet } from "./fixtures/outside-data.ts";
import { Fold } from "./fold.ts";
import { withHistory } from "./history.ts";
import { createUpgrade } from "./legacy.ts";
import { EVENTS } from "./wire-shapes.ts";

function play(events, fold = new Fold()) {
  const check = new EventCheck((event) => fold.apply(event), { onWarning() {} });
  for (const event of events.flat()) check.push(event);
  return fold;
}
const briefOf = (fold) => e.brief(fold.transcript.list);
const saying = (...messages) => ({ ...e.started, input: { threadId: "t", runId: "r", messages } });

test("there is a shape for each of AG-UI's 31 events", async () => {
  const { EventType } = await import("@ag-ui/core");
  expect(Object.keys(EVENTS).sort()).toEqual(Object.values(EventType).sort());
  expect(Object.keys(EVENTS)).toHaveLength(31);
});

test.skipIf(noOutsideData)("events as 0.x SDKs write them are accepted, with unset fields left out", () => {
  const read = (event) => EVENTS[event.type](createUpgrade(() => {})(event), { path: [], dropped() {} });
  const sets = outsideSet("ag-ui-0.x-events").map(([, set]) => set);
  for (const event of sets.filter(Array.isArray).flat()) expect(read(event).type).toBe(event.type);
  for (const { input, expected } of sets.flatMap((set) => set.stream ?? [])) expect(read(input)).toEqual(expected);
});

test("a 0.x binary part becomes a media part", () => {
  const content = [{ type: "binary", mimeType: "image/png", data: "AA", url: null, filename: "a.png" }];
  expect(play(e.run(e.snapshot(e.user("u", content)))).transcript.list[0].content).toEqual([
    { type: "image", source: { type: "data", value: "AA", mimeType: "image/png" }, metadata: { filename: "a.png" } },
  ]);
});

test("LangGraph's custom event is an interrupt, whose answer goes back as a command", () => {
  const fold = play(e.run({ type: "CUSTOM", name: "on_interrupt", value: '{"message":"Sure?"}' }));
  const [{ id, message }] = fold.openInterrupts;
  fold.admit({ messages: [], resume: [{ interruptId: id, status: "resolved", payload: "yes" }] });
  expect(message).toBe("Sure?");
  expect(withHistory({}, fold).forwardedProps).toEqual({ command: { resume: "yes" } });
});

test("a token changes its own message and tells of nothing else", () => {
  const changes = [];
  const fold = play(
    [e.started, e.text("a", "One"), e.textStart("b")],
    new Fold({ onChange: (...change) => changes.push(change) }),
  );
  const [first] = fold.transcript.list;
  changes.length = 0;
  fold.apply(e.textDelta("b", "Two"));
  expect(changes).toEqual([["message", "b"]]);
  expect(fold.transcript.list[0]).toBe(first);
});

test("a snapshot's order wins, and open messages, reasoning and activities survive it", () => {
  const activity = { type: "ACTIVITY_SNAPSHOT", messageId: "act", activityType: "plan", content: {} };
  const fold = play([
    saying(e.user("u1")),
    e.reasoning("think", "Hmm"),
    e.text("old", "Dropped"),
    activity,
    e.textStart("open"),
    e.textDelta("open", "Half"),
    e.snapshot(e.user("u0"), e.user("u1"), { id: "new", role: "assistant", content: "Re-keyed" }),
    e.textDelta("open", " and half"),
  ]);
  expect(fold.transcript.ids).toEqual(["u0", "u1", "think", "act", "new", "open"]);
  expect(fold.transcript.get("open").content).toBe("Half and half");
});

test("a message that a snapshot restates unchanged keeps its identity", () => {
  const fold = play(e.run(e.text("a", "Same")));
  const [before] = fold.transcript.list;
  expect(play(e.run(e.snapshot({ ...before })), fold).transcript.list[0]).toBe(before);
});

test("a result goes directly after its call, and a second one takes its place", () => {
  const fold = play(
    e.run(e.call("c", "f"), e.text("m", "Meanwhile"), e.result("c", "1"), {
      ...e.result("c", "2"),
      messageId: "again",
    }),
  );
  expect(briefOf(fold)).toEqual(["assistant: f()", "tool: 2", "assistant: Meanwhile"]);
});

test("a call id that comes again in a later turn is another call", () => {
  const fold = play([
    e.run(e.call("0", "f", {}, "a"), e.result("0", "1")),
    saying(e.user("u")),
    e.call("0", "f", {}, "b"),
    e.finished,
  ]);
  expect(briefOf(fold)).toEqual(["assistant: f()", "tool: 1", "user: u", "assistant: f()"]);
  expect(fold.transcript.unanswered).toEqual([{ messageId: "b", callId: "0" }]);
});

test("an answered call that a later run sends again is not pending again", () => {
  const fold = play([
    e.run(e.call("c", "pay", '{"n":1}'), e.result("c", "paid")),
    e.run(e.call("c", "pay", '{"n": 1}', "other")),
  ]);
  expect(briefOf(fold)).toEqual(["assistant: pay()", "tool: paid"]);
});

test("a reply and its reasoning stay apart when they share an id", () => {
  expect(briefOf(play(e.run(e.reasoning("0", "Hmm"), e.text("0", "Yes"), e.call("c", "f", {}, "0"))))).toEqual([
    "reasoning: Hmm",
    "assistant: Yes f()",
  ]);
});

test("subagents' chunks interleave", () => {
  const chunk = (subagentRunId, delta, messageId) => ({ type: "TEXT_MESSAGE_CHUNK", subagentRunId, messageId, delta });
  const fold = play(e.run(chunk("a", "1", "ma"), chunk("b", "x", "mb"), chunk("a", "2"), chunk("b", "y")));
  expect(briefOf(fold)).toEqual(["assistant: 12", "assistant: xy"]);
});

test("a run that finishes in the middle of a call is refused, since the arguments may be cut", () => {
  expect(() => play(e.run(e.callStart("c", "f"), e.callDelta("c", '{"n":1')))).toThrow('tool call "c" was still open');
});

const piece = fc.oneof(
  fc.tuple(fc.constantFrom("a", "b", "c"), fc.string()).map(([id, words]) => e.text(id, words)),
  fc.constantFrom("a", "d").map((id) => e.reasoning(id, "hm")),
  fc
    .tuple(fc.constantFrom("x", "y", "z"), fc.nat(1), fc.constantFrom("a", "b", "e"))
    .map(([id, n, parent]) => e.call(id, "f", { n }, parent)),
  fc.constantFrom("x", "y", "q").map((id) => [e.result(id, "ok")]),
  fc.nat(3).map((n) => [e.stateDelta({ op: "add", path: `/k${n}`, value: n })]),
);
const runs = fc
  .array(fc.array(piece, { maxLength: 6 }), { minLength: 1, maxLength: 5 })
  .map((list) => list.map((pieces, turn) => [saying(e.user(`u${turn}`)), ...pieces.flat(), e.finished]));

test("a fold restored from a snapshot goes on exactly as one that saw every event", async () => {
  const view = ({ transcript, state, standing }) => JSON.parse(JSON.stringify([transcript.list, state, standing]));
  await fc.assert(
    fc.property(runs, (list) => {
      const resumed = list.reduce((before, run) => {
        const fold = new Fold();
        fold.restore(...view(before));
        return play([run], fold);
      }, new Fold());
      const live = play(list);
      expect(view(resumed)).toEqual(view(live));
      expect(new Set(resumed.transcript.unanswered)).toEqual(new Set(live.transcript.unanswered));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("in an agent's history, ids are unique and every result directly follows its call", async () => {
  await fc.assert(
    fc.property(runs, (list) => {
      const { messages } = withHistory({}, play(list));
      expect(new Set(messages.map(({ id }) => id)).size).toBe(messages.length);
      let open = [];
      for (const message of messages) {
        if (message.role === "tool") expect(open).toContain(message.toolCallId);
        open =
          message.role === "tool"
            ? open.filter((id) => id !== message.toolCallId)
            : (message.toolCalls ?? []).map(({ id }) => id);
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});
