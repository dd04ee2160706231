// Hosts one contestant's server.mjs in a process of its own and reports what that process has used.
import { createServer } from "node:http";

const [moduleUrl, agentUrl, workload] = process.argv.slice(2);
const { default: createListener } = await import(moduleUrl);
const server = createServer(createListener({ agentUrl, workload }));
server.listen(0, "127.0.0.1", () => process.send({ port: server.address().port }));

process.on("disconnect", () => process.exit());
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send({
    cpuMs: (user + system) / 1000,
    rssMb: process.memoryUsage.rss() / 2 ** 20,
    peakRssMb: process.resourceUsage().maxRSS / 1024,
  });
});
