import { defineConfig } from "vitest/config";
import { inlineScriptForVitest } from "./scripts/inline-script.mjs";

export default defineConfig({
  plugins: [inlineScriptForVitest],
  oxc: { jsx: { runtime: "classic", pragma: "h", development: false } },
  test: { include: ["src/**/*.test.{ts,tsx}"], testTimeout: 20_000, restoreMocks: true },
});
