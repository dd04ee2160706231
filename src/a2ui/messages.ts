import type { Assignment } from "../client/edits/change.ts";
import type { JsonObject } from "../protocol/json.ts";

/** A component as A2UI 0.9 writes it, before any check. */
export type Definition = JsonObject;

/** A message to a renderer, whichever version it came in. */
export type Operation = { surfaceId: string } & (
  | { type: "create"; root?: unknown; theme?: unknown; sendDataModel?: unknown }
  | { type: "components"; components: readonly unknown[] }
  /** No `value` deletes. */
  | { type: "data"; path: string; value: unknown }
  /** Our own, for `update_ui`. */
  | { type: "set"; set: readonly Assignment[] }
  | { type: "delete" }
);

/** Something wrong with a surface, as A2UI reports it to an agent. */
export interface Fault {
  code: "VALIDATION_FAILED" | "LIMIT_EXCEEDED";
  surfaceId: string;
  path: string;
  message: string;
}

export interface UserAction {
  name: string;
  surfaceId: string;
  sourceComponentId: string;
  timestamp: string;
  context: JsonObject;
}

export const TOOL_NAME = "render_a2ui";
export const ACTIVITY_TYPE = "a2ui-surface";
export const OPERATIONS_KEY = "a2ui_operations";

export function activityIdOf(toolCallId: string): string {
  return `${ACTIVITY_TYPE}-${toolCallId}`;
}

/** How an action reads to a model. */
export function describeAction({ name, surfaceId, sourceComponentId, context }: UserAction): string {
  return `I did "${name}" on the surface "${surfaceId}" (component "${sourceComponentId}"). Context: ${JSON.stringify(context ?? {})}`;
}
