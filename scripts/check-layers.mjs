// Imports in src/ point down the floors only, and the browser's half and the server's never meet.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

const FLOORS = [
  ["protocol", "view"],
  ["client", "markdown", "dom", "frame"],
  ["a2ui", "sandbox", "mcp-apps"],
  ["chat", "server", "agent", "stores"],
  ["react", "vue", "angular", "element", "native", "node", "langgraph", "graphql", "testing", "inspector", "plugins"],
];
/** The imports that are allowed within one floor. */
const SIDEWAYS = ["server>stores", "agent>server", "native>react"];
const SERVER = ["server", "agent", "stores", "node", "langgraph"];
const BROWSER = [
  "view",
  "client",
  "markdown",
  "dom",
  "chat",
  "react",
  "vue",
  "angular",
  "element",
  "native",
  "inspector",
  "plugins",
];

const floorOf = (folder) => FLOORS.findIndex((floor) => floor.includes(folder));

function isAllowed(from, to) {
  if ((SERVER.includes(from) && BROWSER.includes(to)) || (BROWSER.includes(from) && SERVER.includes(to))) return false;
  return from === to || SIDEWAYS.includes(`${from}>${to}`) || (floorOf(to) >= 0 && floorOf(to) < floorOf(from));
}

for (const file of readdirSync("src", { recursive: true })) {
  if (!/\.tsx?$/.test(file) || /\.test\.|fixtures/.test(file)) continue;
  const [from] = file.split(sep);
  for (const [, path] of readFileSync(`src/${file}`, "utf8").matchAll(/(?:from |import\(?\s*)"(\.\.\/[^"]+)"/g)) {
    const [to] = join(file, "..", path).split(sep);
    if (isAllowed(from, to)) continue;
    console.error(`src/${file} may not import from ${to}/`);
    process.exitCode = 1;
  }
}
