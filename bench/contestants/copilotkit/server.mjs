// CopilotRuntime v2 with its default in-memory runner. A feature is on only where the workload needs it.
import { HttpAgent } from "@ag-ui/client";
import { CopilotRuntime } from "@copilotkit/runtime/v2";
import { createCopilotNodeListener } from "@copilotkit/runtime/v2/node";

const FEATURES = { sandbox: { openGenerativeUI: true }, a2ui: { a2ui: {} } };

export default ({ agentUrl, workload }) =>
  createCopilotNodeListener({
    basePath: "/runtime",
    runtime: new CopilotRuntime({
      agents: { default: new HttpAgent({ url: agentUrl }) },
      threads: { access: "open" },
      ...FEATURES[workload],
    }),
  });
