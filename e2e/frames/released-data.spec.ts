import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import pg from "pg";
import { BuiltInAgent, defineTool } from "vitrine/agent";
import { postgresStore } from "vitrine/postgres";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";
import { fixtureStore } from "vitrine/testing";
import { startStrictProvider } from "../../src/agent/fixtures/strict-provider.ts";
import { startCluster } from "../../src/stores/fixtures/cluster.mjs";
import { expect, test } from "../stage.ts";

const readData = (name) => gunzipSync(readFileSync(`e2e/frames/released-data/${name}.gz`));

function openSqlite({ testInfo }) {
  const path = testInfo.outputPath("released.db");
  writeFileSync(path, readData("sqlite-2.db"));
  return sqliteStore(path);
}

async function openPostgres({ resources }) {
  const cluster = await startCluster();
  resources.defer(cluster.remove);
  const client = new pg.Client(cluster.url);
  await client.connect();
  await client.query(readData("postgres-1.sql").toString());
  await client.end();
  return postgresStore(cluster.url);
}

for (const [title, name, openStore] of [
  ["SQLite store", "sqlite-2", openSqlite],
  ["PostgreSQL store", "postgres-1", openPostgres],
  ["fixture", "sqlite-2", ({ fixture }) => fixtureStore(fixture)],
]) {
  test(`a released ${title} opens whole, and its thread continues`, async ({ stage, page }, testInfo) => {
    await using resources = new AsyncDisposableStack();
    const { storage, exported, fixture } = JSON.parse(readData(`${name}.json`));
    const provider = resources.use(await startStrictProvider({ replies: [{ text: "Refunded." }] }));
    const refunds = [];
    const tools = [
      defineTool({ name: "refund", description: "", needsApproval: true, execute: (args) => refunds.push(args) }),
    ];
    stage.runtime = new CopilotRuntime({
      agents: { default: new BuiltInAgent({ ...provider.getAgentOptions("anthropic"), tools }) },
      store: await openStore({ testInfo, resources, fixture }),
      openGenerativeUI: true,
      onFeedback() {},
      logger() {},
    });
    resources.defer(() => page.close().then(() => stage.runtime.close({ drainMs: 0 })));
    const clickLast = (name) => page.getByRole("button", { name, exact: true }).last().click();
    const lastReply = page.locator(".vt-assistant").last();

    await page.addInitScript((items) => window === top && Object.assign(localStorage, items), storage);
    await stage.open();
    await expect(page.locator(".vt-user").last()).toHaveText("Refund order 7");
    await expect(page.getByTestId("card")).toContainText("Bergen: rain");
    await expect(page.locator(".vt-edit")).toHaveText([/^Updated/, "Undone"]);
    await expect(page.getByRole("button", { name: "Good reply", pressed: true })).toHaveCount(1);
    await expect(stage.frame.locator("h1")).toHaveText("Tides");
    await expect(page.getByRole("button", { name: "Count 7" })).toBeVisible();
    if (title !== "fixture") {
      const headers = { "vitrine-visitor": storage["vitrine:v1:/api/copilot:visitor"] };
      const response = await page.request.get(`${stage.url}/api/copilot/threads/${exported.id}/export`, { headers });
      expect(await response.json()).toEqual(exported);
    }

    await clickLast("Approve");
    await expect(lastReply).toHaveText("Refunded.");
    await stage.idle();
    expect(refunds).toEqual([{ order: 7 }]);
    expect(JSON.stringify(provider.requests)).toContain("High tide at nine");
    expect(provider.violations).toEqual([]);

    await clickLast("Previous version");
    await expect(lastReply).toHaveText("Second wording.");
    await clickLast("Previous version");
    await expect(lastReply).toHaveText("First wording.");
    expect((await stage.probe()).handled).toEqual([]);
  });
}
