import type { Tool } from "@modelcontextprotocol/client";
import type { AppRef } from "../../mcp-apps/wire.ts";
import { coded, type VitrineError } from "../../protocol/errors.ts";
import { toPortableName, toUniqueName } from "../../protocol/tool-names.ts";
import type { RunInput } from "../../protocol/types.ts";
import type { Connection } from "./connection.ts";
import { isVisibleTo, viewOf } from "./ui-meta.ts";

export interface Offer {
  server: Connection;
  tool: Tool;
  app: AppRef | undefined;
}

export interface Catalog {
  /** The tools for the model, by the names that it knows them under. */
  offers: Map<string, Offer>;
  /** Why each server that is down is, by its id. */
  down: Map<string, VitrineError>;
}

function offerOf(server: Connection, tool: Tool): Offer {
  const resourceUri = viewOf(tool);
  const ref = { serverHash: server.hash, serverId: server.id, ...(server.isEditable(tool) && { editable: tool.name }) };
  return { server, tool, app: resourceUri ? { ...ref, resourceUri } : undefined };
}

/** No server wins a name that two have, or it would pass to the other whenever the winner was down. */
function named(offers: Offer[], reserved: string[]): Map<string, Offer> {
  const wanted = [...reserved, ...offers.map(({ tool }) => tool.name)];
  const taken = new Set(wanted);
  const isFree = (name: string) => toPortableName(name) === name && wanted.indexOf(name) === wanted.lastIndexOf(name);
  return new Map(
    offers.map((offer) => {
      const name = isFree(offer.tool.name)
        ? offer.tool.name
        : toUniqueName(`${offer.server.id}_${offer.tool.name}`, taken);
      taken.add(name);
      return [name, offer];
    }),
  );
}

/** Asks every server for its tools, all at once. It never rejects. */
export async function catalogOf(servers: readonly Connection[], { tools = [] }: RunInput): Promise<Catalog> {
  const down: Catalog["down"] = new Map();
  const lists = await Promise.all(
    servers.map(async (server) => {
      const listed = await server.refresh().catch((error) => void down.set(server.id, coded(error, "mcp_error")));
      return listed?.filter((tool) => isVisibleTo("model", tool)).map((tool) => offerOf(server, tool)) ?? [];
    }),
  );
  const reserved = tools.map(({ name }) => name);
  return { offers: named(lists.flat(), reserved), down };
}

/** An agent's input with the catalog's tools, and word of those that are missing. */
export function withCatalog(input: RunInput, { offers, down }: Catalog): RunInput {
  const tools = [...offers].map(([name, { tool }]) => ({
    name,
    description: tool.description ?? tool.title ?? "",
    parameters: tool.inputSchema,
  }));
  const outages = [...down.keys()].sort().map((id) => ({
    description: "Unavailable tools",
    value: `The MCP server "${id}" cannot be reached, so its tools are missing. Say so if the user needs them.`,
  }));
  return { ...input, tools: [...(input.tools ?? []), ...tools], context: [...(input.context ?? []), ...outages] };
}
