// Type-checks each `ts` and `tsx` block of the README and docs, as a module of its own, against the built package.
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";

const folder = "examples/.docs";
const pages = ["README.md", ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : []))];

mkdirSync(folder, { recursive: true });
writeFileSync(`${folder}/tsconfig.json`, JSON.stringify({ extends: "../tsconfig.json", include: ["*"] }));
for (const page of pages) {
  const text = readFileSync(page, "utf8");
  for (const { index, 1: language, 2: code } of text.matchAll(/^```(tsx?)\n(.*?)^```/gms)) {
    // Padded, so that an error's line is the line in the page.
    const padding = text.slice(0, index).replace(/[^\n]/g, "");
    writeFileSync(`${folder}/${basename(page)}-${index}.${language}`, `${padding}\n${code}export {};\n`);
  }
}
process.exitCode = spawnSync(process.execPath, ["node_modules/@typescript/native/bin/tsc", "-p", folder], {
  stdio: "inherit",
}).status;
rmSync(folder, { recursive: true });
