import type { JsonSchema } from "../../protocol/schema.ts";
import type { AppContext } from "../definitions.ts";
import { ITEMS, UPDATE_TOOL } from "./change.ts";
import { brief, type Editable, type Editor } from "./editor.ts";
import type { Gallery } from "./gallery.ts";

const INTRODUCTION = `Changes a UI that is already on screen, in its place, and keeps what the user has typed in it. \
Whenever the user asks to change something that you have shown, use this, and do not show it again. The id, such as "ui-1", \
is in the result of the call that showed it, or else in the context. A call takes effect whole or not at all.`;

const POINTERS = `A path is a JSON Pointer, such as "/items/0/color". One that ends in "/-" appends to a list.`;

/** `update_ui`, as far as it concerns these kinds of UI. */
export function describeUpdate(editors: readonly Editor[]): {
  name: string;
  description: string;
  parameters: JsonSchema;
} {
  const fields = new Set(editors.flatMap(({ fields }) => fields));
  const lists = [...fields].map((field) => [field, { type: "array", items: ITEMS[field].schema }]);
  return {
    name: UPDATE_TOOL,
    description: [INTRODUCTION, ...editors.map(({ help }) => help), ...(fields.has("set") ? [POINTERS] : [])].join(
      "\n",
    ),
    parameters: {
      type: "object",
      properties: { id: { type: "string" }, ...Object.fromEntries(lists) },
      required: ["id"],
    },
  };
}

/** What the history does not tell the model of a thread's UIs. Most need no word, which keeps a prompt cacheable. */
export function describeUis(gallery: Gallery, editables: readonly Editable[]): AppContext[] {
  const { ids, unannounced, undone, edits, calls } = gallery.ledger.peek();
  const undoneEdits = [...undone].flatMap((key) => edits.get(key) ?? []);
  const value = editables.flatMap(({ key, title, entries }) => {
    const [undos, errors] = [undoneEdits.filter(({ ui }) => ui === key), gallery.faultsOf(key)];
    const entered = entries?.();
    if (!(unannounced.has(key) || undos.length || errors.length || entered)) return [];
    return {
      id: ids.get(key),
      shows: title(),
      enteredByUser: entered,
      ...(errors.length && { errors }),
      ...(undos.length && {
        editsThatTheUserUndid: undos.map((edit) => brief(calls.get(edit.key)?.call.function.arguments ?? "")),
      }),
    };
  });
  return value.length ? [{ description: "How some of the UIs in this conversation stand now", value }] : [];
}
