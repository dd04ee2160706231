// What the runtime and the browser agree on. The activity and the proxied request are those of AG-UI's own middleware.

export const MCP_ACTIVITY = "mcp-apps";

/** Says that a server could not be reached, with the content `{ serverId }`. */
export const MCP_DOWN_ACTIVITY = "mcp-server-down";

/** The key in a call's metadata that holds its `AppRef`, from TOOL_CALL_START on, if its tool has a view. */
export const APP_METADATA = "vitrine:mcp-app";

/** The key in `forwardedProps` that makes a run a `ProxiedRequest`. Its answer, or `{ error }`, is RUN_FINISHED's `result`. */
export const PROXIED_REQUEST = "__proxiedMCPRequest";

export interface AppRef {
  serverHash: string;
  serverId?: string;
  resourceUri: string;
  /** The tool's name on its server, if an edit may call it again. */
  editable?: string;
}

/** A method of our own for a `ProxiedRequest`, which no app can send: `tools/call` of an `editable` tool. */
export const RECALL = "vitrine/recall";

/** The content of an `mcp-apps` activity, which follows the call's TOOL_CALL_RESULT. */
export interface AppActivity extends AppRef {
  toolInput: Record<string, unknown>;
  /** The whole CallToolResult. */
  result: Record<string, unknown>;
}

export interface ProxiedRequest {
  serverHash: string;
  serverId?: string | undefined;
  method: string;
  params?: Record<string, unknown> | undefined;
}

/** The id that our runtime gives the activity of a call. Agents reuse the ids of calls, so it has the result's too. */
export function activityIdOf(toolCallId: string, resultId: string): string {
  return `${toolCallId}-app-${resultId}`;
}

/** The call that an activity belongs to, if our runtime named it. Other servers choose their own ids. */
export function callIdOf(activityId: string): string | undefined {
  return /^(.*)-app-/s.exec(activityId)?.[1];
}
