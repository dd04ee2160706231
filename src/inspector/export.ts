import type { ClientModel } from "../client/client.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import type { Fixture } from "../protocol/fixture.ts";

async function fixtureOf(client: ClientModel, thread: ThreadModel): Promise<Fixture> {
  const { fold, state } = thread.replica;
  // A stored thread may have earlier pages, and attachments, that this client has not loaded.
  const { messages } = thread.link.cursor ? await client.threads.export(thread) : { messages: fold.transcript.list };
  const { run, isPageable: _, ...standing } = fold.standing;
  return {
    vitrineFixture: 1,
    messages,
    state,
    standing: run && run.status !== "running" ? { ...standing, run } : standing,
  };
}

export async function downloadFixture(client: ClientModel, thread: ThreadModel): Promise<void> {
  const json = JSON.stringify(await fixtureOf(client, thread), null, 2);
  const href = URL.createObjectURL(new Blob([json], { type: "application/json" }));
  Object.assign(document.createElement("a"), { href, download: "thread.fixture.json" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
