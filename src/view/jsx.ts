import type { Attributes, ElementNode, Key, Props, SubviewNode, ViewNode } from "./nodes.ts";

/** The JSX factory for views. A tag makes an element, and a function makes a subview. A list needs no fragment. */
export function h(
  type: string | ((props: never) => ViewNode),
  given: Attributes | null,
  ...children: ViewNode[]
): ViewNode {
  const { key, ...props } = given ?? {};
  if (typeof type === "string")
    return { kind: "element", key, tag: type, attributes: props, children } satisfies ElementNode;
  const view = type as (props: Props) => ViewNode;
  return { kind: "subview", key, view, props: children.length ? { ...props, children } : props } satisfies SubviewNode;
}

/** Takes children as they are, where JSX would nest them in a second list for the adapter to walk. */
export function element(tag: string, attributes: Attributes, children: readonly ViewNode[]): ElementNode {
  return { kind: "element", key: undefined, tag, attributes, children };
}

export declare namespace h.JSX {
  type Element = ViewNode;
  type ElementType = string | ((props: never) => ViewNode);
  type IntrinsicElements = Record<string, Attributes>;
  interface IntrinsicAttributes {
    key?: Key;
  }
  interface ElementChildrenAttribute {
    children: unknown;
  }
}
