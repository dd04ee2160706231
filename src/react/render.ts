import { createElement, type ReactNode, useRef } from "react";
import type { Behaviour, ElementNode, ViewNode } from "../view/nodes.ts";
import { renderer } from "./renderer.ts";
import { useCommitEffect } from "./signals.ts";

function element({ tag, attributes, children }: ElementNode, extra: object): ReactNode {
  const { class: className, use: _, ...props } = attributes;
  return createElement(tag, { ...props, className, ...extra }, ...children.map(render));
}

function WithBehaviour({ node }: { node: ElementNode }): ReactNode {
  const ref = useRef<HTMLElement>(null);
  const behaviour = node.attributes.use as Behaviour;
  useCommitEffect(() => behaviour(ref.current as HTMLElement), [behaviour, node.tag]);
  return element(node, { ref });
}

/** A view node as React elements for the DOM. */
export const render: (node: ViewNode) => ReactNode = renderer({
  element: (node) =>
    node.attributes.use ? createElement(WithBehaviour, { key: node.key, node }) : element(node, { key: node.key }),
  text: (text) => text,
});
