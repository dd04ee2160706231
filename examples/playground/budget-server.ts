// The MCP project's own budget allocator, an MCP App, served over stdio.
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { createServer } from "@modelcontextprotocol/server-budget-allocator";

await createServer().connect(new StdioServerTransport() as never);
