import { createContext, useContext, useMemo } from "react";
import type { ElementNode } from "../view/nodes.ts";
import type { Palette } from "./styles/palette.ts";
import { type Inherited, styleOf } from "./styles/sheet.ts";

/** What an element gets from those around it. React Native inherits nothing through a `View`, so this does. */
export interface Look {
  palette: Palette;
  inherited: Inherited;
  /** Whether it is within a `Text`, where a string needs none of its own. */
  isInText?: boolean;
  /** The words of the label around a control. */
  name?: string;
  /** The number of the first item of the list around it, if that has numbers. */
  start?: number | undefined;
  /** Hears of a press of any button within. */
  onPress?: (() => void) | undefined;
}

export const LookContext = createContext<Look>(undefined as never);

/** An element's own style, and the look of its children, which keeps its identity for as long as it can. */
export function useLook(node: ElementNode, more: Partial<Look> = {}) {
  const outer = useContext(LookContext);
  const { box, inherited, palette } = styleOf(node, outer.palette);
  const { isInText = false, name = outer.name, onPress = outer.onPress } = more;
  const start = "start" in more ? more.start : outer.start;
  // A style is new each time, so it is compared as text.
  const look = useMemo(
    () => ({ palette, inherited: { ...outer.inherited, ...inherited }, isInText, name, start, onPress }),
    [outer, palette, JSON.stringify(inherited), isInText, name, start, onPress],
  );
  return { box, look };
}
