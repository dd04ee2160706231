import { batch, signal } from "@preact/signals-core";
import type { Schema } from "../protocol/schema.ts";
import { type Action, routeAction } from "./action.ts";
import type {
  AppContext,
  Definitions,
  InterruptRenderer,
  Renderer,
  SuggestionSource,
  Tool,
  ToolOffer,
} from "./definitions.ts";
import type { Registry } from "./registry.ts";

const REGISTRIES = ["tools", "renderers", "interruptRenderers", "context", "suggestions"] as const;

/** What one hook puts in each of a client's registries. */
export type Entries = {
  [Name in (typeof REGISTRIES)[number]]?: (Definitions[Name] extends Registry<infer T> ? T : never) | undefined;
};

/** What each hook means, whatever its framework calls it. */
export const KINDS = {
  frontendTool: (tool: ToolOffer<Schema> & { handler: unknown }): Entries => ({
    tools: { ...tool, handler: (tool.handler ?? (() => {})) as Tool["handler"] },
  }),
  humanInTheLoop: (tool: ToolOffer<Schema>): Entries => ({ tools: tool }),
  component: (tool: ToolOffer<Schema>): Entries => ({ tools: { ...tool, display: true } }),
  renderToolCall: (renderer: Renderer): Entries => ({ renderers: renderer }),
  context: (context: AppContext): Entries => ({ context }),
  suggestions: (suggestions: SuggestionSource): Entries => ({ suggestions }),
  interrupt: (renderer: InterruptRenderer): Entries => ({ interruptRenderers: renderer }),
  action(action: Action): Entries {
    const { tool, renderer } = routeAction(action);
    return { tools: tool, renderers: renderer };
  },
};

export interface Registration {
  /** Registers, or tells the views that `read` has something new. */
  update(): void;
  dispose(): void;
}

/**
 * Ties definitions that live in a framework to a client. A run always calls `read`, so it is never behind; views hear
 * at each `update`. A definition keeps its registration for as long as it keeps its name.
 */
export function registration(definitions: Definitions, read: () => Entries): Registration {
  const updates = signal(0);
  const held = new Map<keyof Entries, { name: unknown; remove(): void }>();

  function hold(entries: Entries): void {
    for (const kind of REGISTRIES) {
      const first = entries[kind];
      const name = first && ("name" in first ? first.name : "");
      if (name === held.get(kind)?.name) continue;
      held.get(kind)?.remove();
      held.delete(kind);
      if (!first) continue;
      const latest = () => {
        updates.value;
        return read()[kind] ?? first;
      };
      held.set(kind, { name, remove: (definitions[kind] as Registry<object>).add(latest) });
    }
  }

  return {
    update: () =>
      batch(() => {
        updates.value = updates.peek() + 1;
        hold(read());
      }),
    dispose: () => hold({}),
  };
}
