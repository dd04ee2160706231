/** The version in package.json, as clients, MCP servers and apps are told it. */
export const VERSION = "0.1.0";
