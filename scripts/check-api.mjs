// Compares the built public API with api.txt, so that a change shows in the diff. --update rewrites the file.
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";

const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
const entries = Object.entries(exports).flatMap(([path, file]) =>
  String(file).endsWith(".js") && !path.endsWith(".js")
    ? [[`vitrine${path.slice(1)}`, file.replace(/js$/, "d.ts")]]
    : [],
);
const program = ts.createProgram(
  entries.map(([, file]) => file),
  { module: ts.ModuleKind.NodeNext },
);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true, newLine: ts.NewLineKind.LineFeed });
const declarations = new Map();

/** Notes our declarations of a symbol, and of every type that they mention. */
function collect(found) {
  const symbol = found && found.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(found) : found;
  for (const declared of symbol?.declarations ?? []) {
    const node = ts.isVariableDeclaration(declared) ? declared.parent.parent : declared;
    const file = node.getSourceFile();
    if (node.parent !== file || !resolve(file.fileName).startsWith(resolve("dist")) || declarations.has(node)) continue;
    // The index lists what each entry exports, so a file's own `export` modifier is not part of the API.
    const text = printer.printNode(ts.EmitHint.Unspecified, node, file).replace(/^export /, "");
    declarations.set(node, `${symbol.name}\0${text}`);
    node.forEachChild(function visit(child) {
      // Angular's compiler writes these members for itself.
      if (child.name?.text?.startsWith("ɵ")) return;
      if (child.kind === ts.SyntaxKind.AnyKeyword) throw new Error(`${symbol.name} has an \`any\` in the public API.`);
      if (ts.isIdentifier(child)) collect(checker.getSymbolAtLocation(child));
      child.forEachChild(visit);
    });
  }
}

const index = entries.map(([name, file]) => {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  symbols.forEach(collect);
  return [name, ...symbols.map((symbol) => `  ${symbol.name}`).sort()].join("\n");
});
const bodies = [...declarations.values()].sort().map((text) => text.split("\0")[1]);
const api = `${[...index, ...bodies].join("\n\n")}\n`;

if (process.argv.includes("--update")) writeFileSync("api.txt", api);
else if (api !== readFileSync("api.txt", "utf8")) {
  console.error("The public API has changed. If that is meant, run: node scripts/check-api.mjs --update");
  process.exitCode = 1;
}
