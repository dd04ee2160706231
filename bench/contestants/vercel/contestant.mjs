export default {
  workloads: ["markdown", "markdown-no-code", "prose", "long-thread", "tool-args"],
  packages: ["@ai-sdk/react", "streamdown", "use-stick-to-bottom"],
  server: new URL("server.mjs", import.meta.url),
  needsServer: true,
};
