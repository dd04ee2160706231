// Finds the contestants: every folder of contestants/ whose name does not start with "_".
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";

export const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export async function loadContestants(list) {
  const names = list?.split(",") ?? readdirSync(fromRoot("contestants")).filter((name) => !name.startsWith("_"));
  return Promise.all(
    names.map(async (name) => ({ name, ...(await import(`../contestants/${name}/contestant.mjs`)).default })),
  );
}
