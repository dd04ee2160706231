// With a user and SQLite, so that the race pays for durability.
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { toNodeListener } from "vitrine/node";
import { CopilotRuntime } from "vitrine/server";
import { sqliteStore } from "vitrine/sqlite";

const FEATURES = { sandbox: { openGenerativeUI: true }, a2ui: { a2ui: true } };

export default ({ agentUrl, workload }, more) =>
  toNodeListener(
    new CopilotRuntime({
      basePath: "/runtime",
      agents: { default: { url: agentUrl } },
      store: sqliteStore(join(mkdtempSync(join(tmpdir(), "race-")), "threads.db")),
      identifyUser: () => ({ id: "racer" }),
      ...FEATURES[workload],
      ...more,
    }),
  );
