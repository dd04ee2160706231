import { expect, test } from "vitest";
import * as e from "../protocol/fixtures/events.ts";
import { serveAgent, watchedClient } from "../server/fixtures/stage.ts";

const stopped = [e.started, { type: "RUN_ERROR", code: "abort", message: "Aborted" }];
const leftOpen = [e.textStart("half"), e.textDelta("half", "Half")];

async function opened(...replay) {
  const { url } = await serveAgent(...replay);
  const { thread, errors, warnings } = watchedClient({ runtimeUrl: url });
  await thread.ready;
  return { said: e.brief(thread.messages.get()), status: thread.status.get(), errors, warnings: warnings.length };
}

test("what another runtime replays after a stopped run's end goes back into that run", async () => {
  expect(await opened([...e.run(e.text("a", "Whole")), ...stopped, ...leftOpen])).toEqual({
    said: ["assistant: Whole", "assistant: Half"],
    status: "idle",
    errors: [],
    warnings: 0,
  });
});

test("where its place is unknown it is dropped with a warning, and the rest opens", async () => {
  expect(await opened([...stopped, ...e.run(e.text("a", "Whole")), ...leftOpen])).toEqual({
    said: ["assistant: Whole"],
    status: "idle",
    errors: [],
    warnings: 1,
  });
});

test("a live run there does not keep the history off the screen", async () => {
  const live = (res) => res.write(e.sse([...e.run(e.text("a", "Whole")), e.started, ...leftOpen]));
  expect(await opened(live)).toMatchObject({ said: ["assistant: Whole", "assistant: Half"], status: "running" });
});
