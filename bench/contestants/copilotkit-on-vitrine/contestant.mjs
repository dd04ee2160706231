// CopilotKit's own page against our runtime.
import vitrine from "../vitrine/contestant.mjs";

export default {
  page: "../copilotkit/page.jsx",
  workloads: vitrine.workloads,
  server: vitrine.server,
  needsServer: true,
};
