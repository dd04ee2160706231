// Times the headless client on each store, and over GraphQL. Client and runtime share this process, and wall time counts both.
import { parseArgs } from "node:util";
import { createClient } from "vitrine";
import { graphqlEndpoint, overGraphql } from "vitrine/graphql";
import { postgresStore } from "vitrine/postgres";
import { startCluster } from "../../src/stores/fixtures/cluster.mjs";
import { percentile, printTable } from "../lib/report.mjs";
import { serve } from "./harness.mjs";
import { agent, history, times } from "./threads.mjs";

const lastOf = (thread) => thread.messages.get().at(-1)?.content;
const done = (thread) => {
  if (!lastOf(thread)?.endsWith("Done")) throw new Error(`The reply is missing: ${thread.error.get()?.message}`);
};
const sent = (thread, content) => thread.send(content).then(() => done(thread));

/** Each prepares a thread, and returns the work to time. */
const CASES = {
  "a burst of deltas": [10_000, (open, _, size) => () => sent(open(), `stream ${size} 0`)],
  "open messages": [
    500,
    async (open, seed, size) => {
      await seed(history(size, "Last"));
      return () => open().ready;
    },
  ],
  "a turn after messages": [
    500,
    async (open, seed, size) => {
      await seed(history(size, "Last"));
      const thread = open();
      await thread.ready;
      return () => sent(thread, "Hello");
    },
  ],
  "an attachment of megabytes": [
    2,
    (open, _, size) => {
      const source = {
        type: "data",
        mimeType: "application/pdf",
        value: Buffer.alloc(size * 1e6, size).toString("base64"),
      };
      return () => sent(open(), [{ type: "document", source }]);
    },
  ],
  "a run of 1,000 deltas, 1 ms apart, with viewers": [
    20,
    async (open, _, size) => {
      const viewers = times(size, open);
      await Promise.all(viewers.map(({ ready }) => ready));
      const seen = viewers.map(
        (viewer) =>
          new Promise((resolve) => {
            const stop = viewer.messages.subscribe(() => lastOf(viewer)?.endsWith("Done") && resolve(stop));
          }),
      );
      return async () => {
        await sent(open(), "stream 1000 1");
        for (const stop of await Promise.all(seen)) stop();
      };
    },
  ],
};

const { values } = parseArgs({
  options: { cases: { type: "string", default: "" }, rounds: { type: "string", default: "3" } },
});
const cluster = await startCluster();
const direct = (runtimeUrl) => ({ runtimeUrl });
const WAYS = {
  SQLite: [direct],
  PostgreSQL: [direct, () => postgresStore(cluster.url)],
  "GraphQL on SQLite": [overGraphql],
};

async function time([over, store], prepare, size) {
  const site = await serve({ agents: { default: agent }, endpoints: [graphqlEndpoint()], store: store?.() });
  const threadId = crypto.randomUUID();
  const open = () => createClient({ ...over(`${site.url}/api/copilot`), onError() {} }).thread({ threadId });
  await open().ready;
  const work = await prepare(open, (messages) => site.seed(threadId, messages), size);
  const start = performance.now();
  await work();
  const ms = performance.now() - start;
  await site.close();
  return ms;
}

const rows = [];
for (const [title, [usual, prepare]] of Object.entries(CASES).filter(([title]) => title.match(values.cases))) {
  const row = [title, `${usual} / ${usual * 10}`];
  for (const way of Object.values(WAYS)) {
    const figures = [[], []];
    for (let round = 0; round < values.rounds; round++)
      for (const [i, size] of [usual, usual * 10].entries()) figures[i].push(await time(way, prepare, size));
    row.push(figures.map((all) => Math.round(percentile(all, 0.5))).join(" / "));
  }
  rows.push(row);
}
await cluster.remove();
printTable(["wall ms", "size", ...Object.keys(WAYS)], rows);
