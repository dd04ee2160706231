import { execSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { defineConfig } from "tsdown";
import { inlineScript } from "./scripts/inline-script.mjs";

/** Angular's components are partially compiled by its own compiler, for an app's build to finish. */
const compiled = (extension: string) => readFile(`node_modules/.cache/ngc/angular/components.${extension}`, "utf8");
const angular = {
  name: "angular",
  async load(id: string) {
    if (!/angular[\\/]components\.ts$/.test(id)) return;
    execSync("npx ngc -p tsconfig.angular.json", { stdio: "inherit" });
    return compiled("js");
  },
};

async function bundleStyles(options: { minify: boolean }): Promise<string> {
  const { outputFiles } = await build({ entryPoints: ["src/chat/styles.css"], bundle: true, write: false, ...options });
  return outputFiles[0].text;
}

export default defineConfig({
  entry: [
    "src/{client,react,vue,angular,element,native,server,node,agent,langgraph,graphql,testing,inspector}/index.ts",
    "src/stores/{sqlite,postgres}.ts",
    "src/plugins/{katex.tsx,shiki.ts}",
    "src/react/a2ui.ts",
    "src/element/script.ts",
  ],
  // One file out for each file in, so that an app's bundler can leave out what it does not import.
  unbundle: true,
  platform: "neutral",
  deps: { neverBundle: [/^node:/] },
  // Inlining leaves bare imports behind, which bundlers warn of.
  inputOptions: { optimization: { inlineConst: false } },
  plugins: [angular, inlineScript],
  dts: true,
  async onSuccess() {
    await writeFile("dist/angular/components.d.ts", (await compiled("d.ts")).replace(/\.tsx?";/g, '.js";'));
    await writeFile("dist/styles.css", await bundleStyles({ minify: false }));
    await writeFile("dist/styles.d.ts", "export {};\n");
    await writeFile("dist/frame.html", (await import(pathToFileURL("dist/frame/outer-page.js").href)).OUTER_PAGE);
    await build({
      entryPoints: ["dist/element/script.js"],
      outfile: "dist/element.global.js",
      globalName: "Vitrine",
      define: { STYLES: JSON.stringify(await bundleStyles({ minify: true })) },
      bundle: true,
      minify: true,
      target: "es2022",
    });
  },
});
