import { workloads } from "../../workloads.mjs";

export default {
  workloads: Object.keys(workloads),
  packages: ["vitrine"],
  server: new URL("server.mjs", import.meta.url),
  runPath: "/runtime/agent/default/run",
  needsServer: true,
};
