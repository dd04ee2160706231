import { rmSync } from "node:fs";
import { build } from "esbuild";

export const FRAMEWORK_FLAGS = {
  __VUE_OPTIONS_API__: "true",
  __VUE_PROD_DEVTOOLS__: "false",
  __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "true",
};

const APPS = ["react.tsx", "vue.ts", "angular.ts", "angular-zones.ts", "element.ts"];

/** Bundles the test apps against the built package, in development mode so that frameworks warn. */
export default async function buildApps() {
  rmSync("e2e/dist", { recursive: true, force: true });
  await build({
    entryPoints: [...APPS.map((file) => `e2e/apps/${file}`), "examples/migrated.tsx"],
    entryNames: "[name]",
    outdir: "e2e/dist",
    bundle: true,
    splitting: true,
    format: "esm",
    jsx: "automatic",
    tsconfigRaw: { compilerOptions: { experimentalDecorators: true } },
    // The Vue and Angular apps compile their templates in the browser. The examples cover ahead-of-time builds.
    alias: { vue: "vue/dist/vue.esm-bundler.js" },
    define: FRAMEWORK_FLAGS,
    logLevel: "warning",
  });
  await build({
    entryPoints: { native: "e2e/native/app.tsx" },
    outdir: "e2e/dist",
    bundle: true,
    splitting: true,
    format: "esm",
    jsx: "automatic",
    tsconfigRaw: {},
    alias: { "react-native": "react-native-web", "react-native-webview": "./e2e/native/web-view.tsx" },
    // react-native-svg requires this on Android alone.
    external: ["*/NativeSvgSoundModule"],
    resolveExtensions: [".web.js", ".js"],
    define: { global: "globalThis", __DEV__: "true" },
    logLevel: "warning",
  });
}
