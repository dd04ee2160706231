import { createElement, Fragment, memo, type ReactNode } from "react";
import { type ElementNode, type OutletNode, type SubviewNode, sameSubview, type ViewNode } from "../view/nodes.ts";
import { Outlet } from "./outlet.ts";
import { useComputed } from "./signals.ts";

/** How one platform draws what is not a subview or an outlet. */
interface Leaves {
  element(node: ElementNode): ReactNode;
  text(text: string | number): ReactNode;
}

/** Makes the function that gives a view node as React elements. The same node gives the same element, which React then skips. */
export function renderer({ element, text }: Leaves): (node: ViewNode) => ReactNode {
  const rendered = new WeakMap<object, ReactNode>();

  const Subview = memo(
    function Subview({ node }: { node: SubviewNode }) {
      return render(useComputed(() => node.view(node.props), [node]));
    },
    ({ node: a }, { node: b }) => sameSubview(a, b),
  );

  function convert(node: ElementNode | SubviewNode | OutletNode | readonly ViewNode[]): ReactNode {
    if (!("kind" in node)) {
      // React wants keys in an array but not among arguments, of which there can only be so many.
      const items = node.map(render);
      return items.length > 1000 ? createElement(Fragment, null, items) : createElement(Fragment, null, ...items);
    }
    const { key } = node;
    if (node.kind === "subview") return createElement(Subview, { key, node });
    if (node.kind === "element") return element(node);
    return createElement(Outlet, { key, node, content: render(node.children), fallback: render(node.fallback) });
  }

  function render(node: ViewNode): ReactNode {
    if (typeof node === "string" || typeof node === "number") return text(node);
    if (typeof node !== "object" || node === null) return node;
    const result = rendered.get(node) ?? convert(node);
    rendered.set(node, result);
    return result;
  }
  return render;
}
