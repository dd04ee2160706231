import type { CallToolResult } from "@modelcontextprotocol/client";
import type { Connection } from "../client/connection.ts";
import { assign } from "../client/edits/assign.ts";
import { brief, type Editable, type Editor } from "../client/edits/editor.ts";
import { Gallery } from "../client/edits/gallery.ts";
import { readArguments } from "../protocol/arguments.ts";
import { VitrineError } from "../protocol/errors.ts";
import type { ToolCall } from "../protocol/types.ts";
import { serverOf } from "./app-server.ts";
import { latestEdit } from "./progress.ts";
import { textFor } from "./result-text.ts";
import { type AppRef, RECALL } from "./wire.ts";

/** Edits an app by calling its tool with other arguments. The result is kept, so a reload or an undo calls nothing. */
export function appEditor(connection: Connection, appOf: (call: ToolCall) => AppRef | undefined): Editor {
  return {
    fields: ["set"],
    help: "For the view of an MCP tool, `set` changes the tool's arguments. It is called with those, and the view shows its result.",
    list: (thread) =>
      [...Gallery.of(thread).ledger.peek().calls.values()].flatMap(({ key, ref, call }): Editable[] => {
        const app = appOf(call);
        if (!app?.editable || !thread.replica.fold.transcript.result(ref)) return [];
        const current = () => latestEdit(thread, key)?.input ?? readArguments(call.function.arguments) ?? {};
        const prepare: Editable["prepare"] = async ({ set }) => {
          const input = assign(current(), set);
          const result = await serverOf(connection, thread, app)(RECALL, { name: app.editable, arguments: input });
          const text = textFor(result as CallToolResult);
          if (result.isError) throw new VitrineError("mcp_error", text);
          return { kept: { input, result }, result: text };
        };
        return [{ key, prepare, title: () => brief(`${call.function.name} ${JSON.stringify(current())}`) }];
      }),
  };
}
