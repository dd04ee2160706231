import { jsonEqual } from "../../protocol/json.ts";
import { checkArguments, readRepairedArguments, type Schema } from "../../protocol/schema.ts";
import type { Definitions, Renderer, Tool } from "../definitions.ts";
import type { ThreadModel } from "../thread-model.ts";
import { assign } from "./assign.ts";
import { badEdit, type Change } from "./change.ts";
import { brief, type Editable, type Editor } from "./editor.ts";
import { Gallery } from "./gallery.ts";
import type { Call } from "./ledger.ts";

export const assignArguments = (args: unknown, { set }: Change): unknown => assign(args, set);

function editable(thread: ThreadModel, { key, call }: Call, parameters: Schema | undefined): Editable {
  const current = () =>
    Gallery.of(thread).folding(key, assignArguments)(readRepairedArguments(parameters, call.function.arguments));
  return {
    key,
    title: () => brief(`${call.function.name} ${JSON.stringify(current())}`),
    async prepare(change) {
      const before = current();
      const after = assignArguments(before, change);
      const [was, is] = await Promise.all(
        [before, after].map((args) => checkArguments(parameters, JSON.stringify(args))),
      );
      if (is?.error) throw is.error;
      // A schema may strip what it does not know, and the model would then believe in a change that nobody sees.
      if (!jsonEqual(before, after) && JSON.stringify(was?.args) === JSON.stringify(is?.args))
        throw badEdit(`That sets nothing that ${call.function.name} takes. Use the names in its parameters.`);
      return undefined;
    },
  };
}

/** Returns the definition that renders calls of `name`, if they are editable. */
function findEditable(
  { tools, renderers }: Definitions,
  agentId: string,
  name: string,
): Tool<Schema> | Renderer | undefined {
  const tool = tools.find(agentId, name)?.();
  const definition = tool?.render ? tool : renderers.find(agentId, name)?.();
  return definition && (definition.editable ?? (definition === tool && tool.display)) ? definition : undefined;
}

export function hasEditableComponent(definitions: Definitions, agentId: string): boolean {
  const all = [...definitions.tools.current(agentId), ...definitions.renderers.current(agentId)];
  return all.some(({ name }) => findEditable(definitions, agentId, name));
}

/** Edits the arguments that the developer's components are drawn with. No handler runs. */
export function componentEditor(definitions: Definitions): Editor {
  return {
    fields: ["set"],
    help: "For a component that one of your tools drew, `set` changes the arguments that it is drawn with. The tool does not run again.",
    list(thread) {
      const { transcript } = thread.replica.fold;
      return [...Gallery.of(thread).ledger.peek().calls.values()].flatMap((entry) => {
        const drawer = findEditable(definitions, thread.agentId, entry.call.function.name);
        const result = drawer && transcript.result(entry.ref);
        return result && result.error === undefined ? editable(thread, entry, drawer.parameters) : [];
      });
    },
  };
}
