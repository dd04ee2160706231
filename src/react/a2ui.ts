"use client";

import type { ComponentType, ReactNode } from "react";
import type { A2UIComponent, ActivityRenderer } from "../client/mode.ts";
import type { Infer } from "../protocol/infer.ts";
import type { Schema } from "../protocol/schema.ts";

export { A2UISurface } from "./surface.ts";

/** What one of your components gets: its bound props, a function for each action that the model gave, and its children. */
export type A2UIProps<Props, Action extends string = never> = Props & {
  [Name in Action]?: (context?: Record<string, unknown>) => void;
} & {
  children?: ReactNode;
  /** Writes to the path that a `value` prop is bound to. */
  setValue?: (value: unknown) => void;
};

/**
 * Describes one of your components for the `a2ui.components` option, with the type of its props taken from `parameters`.
 *
 * @example
 * const Stars = defineA2UIComponent({
 *   name: "Stars",
 *   description: "A rating out of five.",
 *   parameters: z.object({ count: z.number() }),
 *   render: ({ count }) => <b>{"★".repeat(count)}</b>,
 * });
 */
export function defineA2UIComponent<const S extends Schema, const Action extends string = never>(
  component: Omit<A2UIComponent, "parameters" | "actions" | "render"> & {
    parameters: S;
    actions?: readonly Action[];
    render: ComponentType<A2UIProps<Infer<S>, NoInfer<Action>>>;
  },
): A2UIComponent {
  return component;
}

/**
 * Turns A2UI on through `renderActivityMessages`, with your components by name. They have no schema: one that replaces a
 * basic component gets that one's properties, and any other gets all that the model gives it.
 */
export function createA2UIMessageRenderer({ theme = {} }: { theme?: object } = {}): ActivityRenderer {
  return {
    activityType: "a2ui-surface",
    components: Object.entries(theme).map(([name, render]) => ({ name, render })),
  };
}
