import type { TextStyle } from "react-native";
import { cached } from "../../protocol/cached.ts";
import type { ElementNode } from "../../view/nodes.ts";
import { a2uiRules } from "./a2ui.ts";
import { chatRules } from "./chat.ts";
import { markdownRules } from "./markdown.ts";
import { type Palette, withPrimary } from "./palette.ts";
import type { Rules, Style } from "./rules.ts";

const INHERITED = [
  "color",
  "fontFamily",
  "fontSize",
  "fontStyle",
  "fontWeight",
  "lineHeight",
  "textAlign",
  "textDecorationLine",
  "icon",
  "filled",
] as const;

export type Inherited = Pick<Style, (typeof INHERITED)[number]>;

/** What the views put in a `style` attribute. */
type Inline = { color?: string; flex?: string; height?: string; "--vt-primary"?: string };

const sheets = new WeakMap<Palette, Rules>();
const branded = new WeakMap<Palette, Map<string, Palette>>();

export const textStyle = ({ icon: _, filled: __, ...style }: Inherited): TextStyle => style;

/** The native stylesheet, applied to one element: the style of its box, and what its content inherits. */
export function styleOf({ tag, attributes }: ElementNode, outer: Palette) {
  const { color, flex, height, "--vt-primary": brand } = (attributes.style || {}) as Inline;
  const brands = cached(branded, outer, () => new Map<string, Palette>());
  const palette = brand ? cached(brands, brand, () => withPrimary(outer, brand)) : outer;
  const rules = cached(sheets, palette, () => ({
    ...chatRules(palette),
    ...markdownRules(palette),
    ...a2uiRules(palette),
  }));

  const names = attributes.class?.split(" ") ?? [];
  const states = Object.entries(attributes).flatMap(([name, value]) =>
    /^(data|aria)-/.test(name) ? `[${name.slice(5)}=${value}]` : [],
  );
  const selectors = [tag, ...names, ...names.flatMap((name) => states.map((state) => name + state))];
  const box: Style = Object.assign(
    attributes.disabled ? { opacity: 0.4 } : {},
    ...selectors.map((selector) => rules[selector]),
    color && { color },
    flex && { flex: Number.parseFloat(flex) },
    height && { height: Number.parseFloat(height) },
  );

  const inherited: Inherited = {};
  for (const name of INHERITED) {
    if (name in box) Object.assign(inherited, { [name]: box[name] });
    delete box[name];
  }
  return { box: box as TextStyle, inherited, palette };
}
