import type { Connection } from "../client/connection.ts";
import { exchange } from "../client/exchange.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { VitrineError } from "../protocol/errors.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { AgentEvent } from "../protocol/types.ts";
import { type AppRef, PROXIED_REQUEST, type ProxiedRequest } from "./wire.ts";

/** Makes a request of one MCP server. It rejects with a coded error. */
export type AskServer = (method: string, params: JsonObject) => Promise<JsonObject>;

/** The way to an app's own server. An app gives only a method and its params, so it can reach no other. */
export function serverOf(connection: Connection, { link }: ThreadModel, app: AppRef): AskServer {
  const { serverHash, serverId } = app;
  return async (method, params) => {
    const request: ProxiedRequest = { serverHash, serverId, method, params };
    let answer: unknown;
    const onEvent = (event: AgentEvent) => {
      if (event.type === "RUN_FINISHED") answer = event.result;
      if (event.type === "RUN_ERROR") answer = { error: event.message };
    };
    await exchange(connection, {
      route: `${link.route}/run`,
      input: {
        ...link.input(),
        forwardedProps: { ...connection.options.forwardedProps, [PROXIED_REQUEST]: request },
      },
      read: (response, { readEvents }, signal) => readEvents(response, onEvent, signal, connection),
    });
    if (isObject(answer) && !answer.error) return answer;
    const error = isObject(answer) ? answer.error : "The server gave no answer.";
    throw new VitrineError("mcp_error", `${method} failed: ${isObject(error) ? error.message : error}`);
  };
}
