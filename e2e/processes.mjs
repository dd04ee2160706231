import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";

/** Starts a program, and resolves once it has printed the address that it serves. */
export function startProgram([command, ...args], options) {
  const child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(child, "exit");
  const stop = (signal) => child.kill(signal) && exited;
  child.stderr.pipe(process.stderr);
  return new Promise((resolve, reject) => {
    const read = (output) => {
      const [url] = /http:\/\/127\.0\.0\.1:\d+/.exec(stripVTControlCharacters(String(output))) ?? [];
      if (url) resolve({ url, stop, child });
    };
    for (const stream of [child.stdout, child.stderr]) stream.on("data", read);
    exited.then(() => reject(new Error(`${args.at(-1)} ended without serving`)), reject);
  });
}

/** Starts a Node server, through the command `via` if there is one. */
export const startServer = (file, { via = [], ...options }) => startProgram([...via, process.execPath, file], options);
