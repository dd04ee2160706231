import { HttpAgent } from "@ag-ui/client";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { Fold } from "../protocol/fold.ts";
import { eventsOf, stage } from "../server/fixtures/stage.ts";
import { deriveActivities } from "./activities.ts";

const NAME = "generateSandboxedUi";
const ARGS = {
  initialHeight: 240,
  placeholderMessages: ["One", "Two"],
  css: "p{color:red}",
  html: '<p title="出航 🚢">Tide\n</p>',
  jsFunctions: "function f(){}",
  jsExpressions: ["f()", "f(2)"],
};
const FLAGS = {
  cssComplete: true,
  htmlComplete: true,
  jsFunctionsComplete: true,
  jsExpressionsComplete: true,
  generating: false,
};

const joined = ({ content }) => ({ ...content, html: content.html.join("") });
const pieces = (id, args, size) =>
  JSON.stringify(args)
    .match(new RegExp(`[^]{1,${size}}`, "g"))
    .map((delta) => e.callDelta(id, delta));

test("the call's events wait for the first activity, and each delta is one addition", () => {
  const events = [
    e.callStart("c", NAME),
    ...pieces("c", { initialHeight: 240, html: "<p>" }, 19),
    e.callEnd("c"),
  ].flatMap(deriveActivities(false));
  expect(events.slice(0, 2)).toMatchObject([
    {
      type: "ACTIVITY_SNAPSHOT",
      messageId: "c-activity",
      activityType: "open-generative-ui",
      content: { initialHeight: 240, generating: true },
    },
    { type: "TOOL_CALL_START" },
  ]);
  expect(events.flatMap(({ patch }) => (patch ? [patch.map(({ path }) => path)] : []))).toEqual([
    ["/html"],
    ["/html/-"],
    ["/htmlComplete"],
    ["/generating"],
  ]);
});

test("two interleaved calls, with arguments in any order and split anywhere, each end as their own activity", async () => {
  const shuffled = fc.shuffledSubarray(Object.entries(ARGS), { minLength: 6 }).map(Object.fromEntries);
  await fc.assert(
    fc.property(shuffled, shuffled, fc.integer({ min: 1, max: 40 }), (first, second, size) => {
      const [a, b] = [pieces("a", first, size), pieces("b", second, size)];
      const events = e.run(
        e.callStart("a", NAME),
        e.callStart("b", NAME),
        a.flatMap((piece, i) => [piece, b[i]]),
        e.callEnd("b"),
        e.callEnd("a"),
      );
      const fold = new Fold({ strict: true });
      for (const event of events.flatMap(deriveActivities(false))) fold.apply(event);
      for (const [id, args] of Object.entries({ a: first, b: second })) {
        expect(joined(fold.transcript.get(`${id}-activity`))).toEqual({ ...ARGS, ...FLAGS });
        expect(fold.transcript.call(fold.transcript.findCall(id)).function.arguments).toBe(JSON.stringify(args));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("an agent's own activity is not derived a second time", () => {
  const events = [
    { type: "ACTIVITY_SNAPSHOT", messageId: "c-activity", activityType: "open-generative-ui", content: {} },
    ...e.call("c", NAME, ARGS),
  ];
  expect(events.flatMap(deriveActivities(false))).toEqual(events);
});

test("another client gets activities, live and from history; ours, the log and other agents get none", async () => {
  const plain = async function* () {
    yield* e.run(e.call("c", NAME, ARGS));
  };
  const options = {
    agents: { default: plain, other: plain },
    identifyUser: () => ({ id: "ann" }),
    openGenerativeUI: { agents: ["default"] },
  };
  const { runtimeUrl, post, tab } = await stage(options);
  const activitiesAt = async (route) => {
    const agent = new HttpAgent({ url: `${runtimeUrl}/agent/${route}`, threadId: "t" });
    await agent.runAgent();
    return agent.messages.filter(({ role }) => role === "activity").map(joined);
  };
  expect(await activitiesAt("default/run")).toEqual([{ ...ARGS, ...FLAGS }]);
  expect(await activitiesAt("default/connect")).toEqual([{ ...ARGS, ...FLAGS }]);
  expect(await activitiesAt("other/run")).toEqual([]);

  const { thread } = tab();
  await thread.ready;
  const ours = await eventsOf(await post("run", { threadId: "new" }, { "vitrine-visitor": "a".repeat(32) }));
  expect([e.brief(thread.messages.get()), JSON.stringify(ours).includes("ACTIVITY")]).toEqual([
    [`assistant: ${NAME}()`],
    false,
  ]);
  expect(await (await fetch(`${runtimeUrl}/info`)).json()).toMatchObject({
    openGenerativeUIEnabled: true,
    openGenerativeUI: { enabled: true, agents: ["default"] },
  });
});

test.for([
  ["a raw newline", JSON.stringify(ARGS).replace("\\n", "\n")],
  ["double encoding", JSON.stringify(JSON.stringify(ARGS))],
  ["values as strings", JSON.stringify({ ...ARGS, initialHeight: "240", jsExpressions: '["f()","f(2)"]' })],
])("arguments with %s yield the same activity as valid ones", ([, text]) => {
  const fold = new Fold();
  const events = e.run(
    e.callStart("c", NAME),
    [...text].map((delta) => e.callDelta("c", delta)),
    e.callEnd("c"),
  );
  for (const event of events.flatMap(deriveActivities(false))) fold.apply(event);
  expect(joined(fold.transcript.get("c-activity"))).toEqual({ ...ARGS, ...FLAGS });
});
