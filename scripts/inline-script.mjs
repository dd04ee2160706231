import { dirname, resolve } from "node:path";
import { build } from "esbuild";

const SUFFIX = "?script";

/** One such script may hold another. */
const nested = {
  name: "inline-script",
  setup: ({ onLoad }) =>
    onLoad({ filter: /\.ts$/ }, async ({ path, suffix }) =>
      suffix === SUFFIX ? { contents: await bundled(path), loader: "text" } : undefined,
    ),
};

async function bundled(path) {
  const options = { bundle: true, minify: true, target: "es2022", write: false, plugins: [nested] };
  return (await build({ entryPoints: [path], ...options })).outputFiles[0].text;
}

const createScriptModule = async (path) => `export default ${JSON.stringify(await bundled(path))};`;

/**
 * Makes `import text from "./file.ts?script"` give that file, bundled, as a string. Code for a frame is written and
 * checked as TypeScript this way, and no app's bundler can rewrite it.
 */
export const inlineScript = {
  name: "inline-script",
  resolveId: (id, importer) =>
    id.endsWith(SUFFIX) ? resolve(dirname(importer), id.replace(`.ts${SUFFIX}`, ".script.js")) : null,
  load: (id) => (id.endsWith(".script.js") ? createScriptModule(id.replace(".script.js", ".ts")) : null),
};

/** The same for Vitest, whose module cache can only resolve an id that names an existing file. */
export const inlineScriptForVitest = {
  name: "inline-script",
  enforce: "pre",
  load: (id) => (id.endsWith(SUFFIX) ? createScriptModule(id.slice(0, -SUFFIX.length)) : null),
};
