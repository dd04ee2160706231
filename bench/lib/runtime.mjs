// Starts and stops a contestant's server process.
import { fork } from "node:child_process";
import { once } from "node:events";

const ENV = {
  NODE_ENV: "production",
  COPILOTKIT_TELEMETRY_DISABLED: "true",
  DO_NOT_TRACK: "1",
  SCARF_ANALYTICS: "false",
};

export async function startRuntime(contestant, agentUrl, workload, execArgv = []) {
  const child = fork(new URL("runtime-child.mjs", import.meta.url), [contestant.server.href, agentUrl, workload], {
    env: { ...process.env, ...ENV },
    stdio: ["ignore", "ignore", "inherit", "ipc"],
    execArgv,
  });
  const reply = async () => (await once(child, "message", { signal: AbortSignal.timeout(60_000) }))[0];
  const { port } = await reply();
  return {
    port,
    usage: () => child.send("usage") && reply(),
    // A profiled process must exit by itself to write its profile.
    stop: () => (execArgv.length ? child.disconnect() : child.kill("SIGKILL")),
  };
}
