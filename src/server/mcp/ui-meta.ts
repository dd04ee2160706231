import type { Tool } from "@modelcontextprotocol/client";
import { DOMAIN_LISTS, isSource } from "../../frame/policy.ts";
import { isObject, type JsonObject } from "../../protocol/json.ts";

export function uiOf(item: { _meta?: JsonObject | undefined } | undefined): JsonObject | undefined {
  const ui = item?._meta?.ui;
  return isObject(ui) ? ui : undefined;
}

export function isView(uri: unknown): uri is string {
  return typeof uri === "string" && uri.startsWith("ui://");
}

/** The address of a tool's view, under the current key or the older flat one. */
export function viewOf(tool: Tool): string | undefined {
  return [uiOf(tool)?.resourceUri, tool._meta?.["ui/resourceUri"]].find(isView);
}

/** A tool that says nothing is for both. One that says something malformed is for neither. */
export function isVisibleTo(audience: "model" | "app", tool: Tool): boolean {
  const visibility = uiOf(tool)?.visibility ?? [audience];
  return Array.isArray(visibility) && visibility.includes(audience);
}

/** A view's `_meta.ui`, without the domains that could add a keyword or a directive to a policy. */
export function withSafeCsp({ csp, ...ui }: JsonObject): JsonObject {
  if (!isObject(csp)) return ui;
  const lists = DOMAIN_LISTS.flatMap((name) => (Array.isArray(csp[name]) ? [[name, csp[name].filter(isSource)]] : []));
  return { ...ui, csp: Object.fromEntries(lists) };
}
