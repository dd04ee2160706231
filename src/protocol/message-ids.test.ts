import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as e from "./fixtures/events.ts";
import { Fold } from "./fold.ts";

function applyEvents(events, fold = new Fold()) {
  return { fold, applied: events.flat().map((event) => fold.apply(event)) };
}
const foldMessages = (...events) => applyEvents(events).fold.transcript.list;
const startTurn = (id) => ({ ...e.started, input: { threadId: "t", runId: "r", messages: [e.user(id)] } });
const createTurn = (id, ...events) => [startTurn(id), ...events.flat(), e.finished];
const createReply = (id, content) => ({ id, role: "assistant", content });

test("reasoning, text, calls, results and encrypted values with reused ids stay in their own turn", () => {
  const createEvents = (word) => [
    ...e.reasoning("0", `Think ${word}`),
    { type: "REASONING_ENCRYPTED_VALUE", subtype: "message", entityId: "0", encryptedValue: word },
    ...e.text("0", `Say ${word}`),
    ...e.call("c", "f", {}, "0"),
    e.result("c", word),
  ];
  const words = ["one", "two", "three"];
  const messages = foldMessages(...words.map((word) => createTurn(word, createEvents(word))));
  expect(e.brief(messages)).toEqual(
    words.flatMap((word) => [
      `user: ${word}`,
      `reasoning: Think ${word}`,
      `assistant: Say ${word} f()`,
      `tool: ${word}`,
    ]),
  );
  expect(messages.flatMap(({ encryptedValue }) => encryptedValue ?? [])).toEqual(words);
});

test("a call whose parent id belongs to an earlier turn is added to the current turn", () => {
  const messages = foldMessages(createTurn("u1", e.text("0", "One")), createTurn("u2", e.call("c", "f", {}, "0")));
  expect(e.brief(messages)).toEqual(["user: u1", "assistant: One", "user: u2", "assistant: f()"]);
});

test("a call that is sent again under its own parent in a later turn is not pending again", () => {
  const call = e.call("c", "pay", {}, "0");
  const { fold } = applyEvents([createTurn("u1", call, e.result("c", "paid")), createTurn("u2", call)]);
  expect(fold.transcript.unanswered).toEqual([]);
});

test("the reply to a tool result follows that result", () => {
  const first = createTurn("u", e.text("0", "Checking"), e.call("c", "f", {}, "0"), e.result("c", "1"));
  expect(e.brief(foldMessages(first, e.run(e.text("0", "Done")))).slice(1)).toEqual([
    "assistant: Checking f()",
    "tool: 1",
    "assistant: Done",
  ]);
});

test("a retry does not extend the reply that failed", () => {
  const failed = [startTurn("u"), ...e.text("0", "Hal"), { type: "RUN_ERROR", message: "Lost" }];
  expect(e.brief(foldMessages(failed, e.run(e.text("0", "Whole")))).slice(1)).toEqual([
    "assistant: Hal",
    "assistant: Whole",
  ]);
});

test("a message that is reopened within its turn is extended", () => {
  const messages = foldMessages(
    createTurn("u1", e.text("0", "a"), e.text("0", "b")),
    createTurn("u2", e.text("0", "c"), e.text("0", "d")),
    e.run(e.text("0", "e")),
  );
  expect(e.brief(messages)).toEqual(["user: u1", "assistant: ab", "user: u2", "assistant: cde"]);
});

test("a snapshot that repeats an id keeps every reply, under the id that it was streamed with", () => {
  const { fold } = applyEvents([createTurn("u1", e.text("0", "One")), createTurn("u2", e.text("0", "Two"))]);
  const streamed = fold.transcript.list;
  fold.apply(e.snapshot(e.user("u1"), createReply("0", "One"), e.user("u2"), createReply("0", "Two")));
  expect(fold.transcript.list).toEqual(streamed);
});

test("a snapshot that lists its history twice shows it once", () => {
  const history = [e.user("u1"), createReply("0", "One"), e.user("u2"), createReply("0", "Two")];
  expect(foldMessages(e.run(e.snapshot(...history, ...history)))).toHaveLength(4);
});

test("rewritten events fold to the same messages, also without the earlier turns", async () => {
  const id = fc.constantFrom("a", "b");
  const reply = fc.array(
    fc.oneof(
      id.map((id) => e.text(id, "x")),
      id.map((id) => e.reasoning(id, "y")),
    ),
    { maxLength: 4 },
  );
  await fc.assert(
    fc.property(fc.array(reply, { minLength: 1, maxLength: 4 }), (replies) => {
      const fold = new Fold();
      const turns = replies.map((events, index) => applyEvents([createTurn(`u${index}`, ...events)], fold).applied);
      const { ids, list } = fold.transcript;
      expect(foldMessages(...turns)).toEqual(list);
      expect(foldMessages(turns.at(-1))).toEqual(list.slice(ids.indexOf(`u${turns.length - 1}`)));
    }),
    { seed: 1, numRuns: 300 },
  );
});
