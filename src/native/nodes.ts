// Questions about view nodes, which the DOM would answer by itself.
import type { ReactNode } from "react";
import type { WithFrame } from "../frame/frame.ts";
import type { ElementNode, ViewNode } from "../view/nodes.ts";
import type { Purpose } from "../view/purpose.ts";

/** What a native view of an element gets. `children` are its own, drawn. */
export interface ElementProps {
  node: ElementNode;
  children: ReactNode;
  render(node: ViewNode): ReactNode;
}

const PHRASING = /^(span|strong|em|del|code|a|br)$/;

export const isElement = (node: ViewNode): node is ElementNode =>
  typeof node === "object" && node !== null && "kind" in node && node.kind === "element";

export const isList = (node: ViewNode): node is readonly ViewNode[] => Array.isArray(node);

/** Whether it can stand in a line of text. A `span` may also be a mere box, as one that holds an icon is. */
export function isPhrase(node: ViewNode): boolean {
  if (isList(node)) return node.every(isPhrase);
  if (!isElement(node)) return typeof node !== "object" || node === null;
  const isBox = node.tag === "span" && (!node.children.length || node.attributes.class === "vt-a2-label");
  return PHRASING.test(node.tag) && !isBox && (node.tag !== "span" || isPhrase(node.children));
}

export function wordsIn(node: ViewNode): string {
  if (isList(node)) return node.map(wordsIn).join("");
  return isElement(node) ? wordsIn(node.children) : typeof node === "string" ? node : "";
}

export const purposeOf = ({ attributes }: ElementNode): Purpose & { withFrame?: WithFrame } =>
  (attributes.use as { purpose?: Purpose } | undefined)?.purpose ?? {};

/** The attributes that React Native knows by the same names. */
export function accessibilityOf({ attributes }: ElementNode): object {
  const isKnown = ([name]: [string, unknown]) => /^(role|aria-(label|selected|expanded))$/.test(name);
  return Object.fromEntries(Object.entries(attributes).filter(isKnown));
}
