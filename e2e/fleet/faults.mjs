import { setTimeout as sleep } from "node:timers/promises";
import { freePort, startCluster } from "../../src/stores/fixtures/cluster.mjs";
import { startServer } from "../processes.mjs";
import { startNginx } from "./nginx.mjs";

const INSTANCES = 3;

/** Instances on one PostgreSQL behind nginx, and all the ways to hurt them. Each fault mends itself. */
export async function startFleet({ effects, leaseMs, random, connections }) {
  const cluster = await startCluster();
  const ports = [];
  while (ports.length < INSTANCES) ports.push(await freePort());
  const start = (PORT) =>
    startServer("e2e/fleet/instance.mjs", { env: { PORT, STORE: cluster.url, EFFECTS: effects, LEASE_MS: leaseMs } });
  const servers = await Promise.all(ports.map(start));
  const nginx = await startNginx(ports);
  const pick = () => Math.floor(random() * INSTANCES);

  async function restart(signal) {
    const index = pick();
    await servers[index].stop(signal);
    servers[index] = await start(ports[index]);
  }

  const faults = {
    kills: () => restart("SIGKILL"),
    async pauses() {
      const { child } = servers[pick()];
      child.kill("SIGSTOP");
      // Some end before the instance is replaced, and most after.
      await sleep(leaseMs * (0.5 + 1.5 * random()));
      child.kill("SIGCONT");
    },
    async cuts() {
      for (const connection of [...connections]) connection.abort();
    },
    async "database crashes"() {
      await cluster.crash();
      await cluster.start();
    },
    shutdowns: () => restart("SIGTERM"),
  };

  async function stop() {
    await Promise.all([nginx.stop(), ...servers.map(({ stop }) => stop("SIGKILL"))]);
    await cluster.remove();
  }
  return { url: nginx.url, databaseUrl: cluster.url, faults, stop };
}
