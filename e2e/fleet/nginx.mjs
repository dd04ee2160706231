import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { findNginx } from "../../scripts/programs.mjs";
import { freePort } from "../../src/stores/fixtures/cluster.mjs";

/** nginx on loopback, in turn to each of `ports`. It compresses, buffers as it does by default, and hangs up on 2 s of silence. */
export async function startNginx(ports) {
  const [folder, port] = [mkdtempSync(join(tmpdir(), "vitrine-nginx-")), await freePort()];
  // As root, its workers are another user.
  chmodSync(folder, 0o755);
  const temporary = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; pid nginx.pid; error_log error.log crit; worker_rlimit_nofile 4096; events { worker_connections 2048; }
    http {
      access_log off; ${temporary.join(" ")} gzip on; gzip_types *;
      upstream fleet { ${ports.map((port) => `server 127.0.0.1:${port} max_fails=0;`).join(" ")} }
      server {
        listen 127.0.0.1:${port};
        location / { proxy_pass http://fleet; proxy_http_version 1.1; proxy_read_timeout 2s; proxy_connect_timeout 1s; }
      }
    }`;
  writeFileSync(join(folder, "nginx.conf"), config);
  const child = spawn(findNginx(), ["-p", folder, "-c", "nginx.conf", "-e", "error.log"], { stdio: "inherit" });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(url).catch(() => false))) {
    if (child.exitCode !== null) throw new Error("nginx did not start.");
    await setTimeout(50);
  }
  return {
    url,
    async stop() {
      child.kill();
      await once(child, "exit");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
