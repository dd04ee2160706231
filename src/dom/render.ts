import { computed, type ReadonlySignal } from "@preact/signals-core";
import { Component, type ComponentChild, Fragment, h, render } from "preact";
import { type Behaviour, type ElementNode, type SubviewNode, sameSubview, type ViewNode } from "../view/nodes.ts";
import { type Draw, type Mount, Outlet } from "./outlet.ts";

class Subview extends Component<{ node: SubviewNode; draw: Draw }> {
  #tree: ReadonlySignal<ViewNode> | undefined;
  #stop: (() => void) | undefined;
  #drawn: SubviewNode | undefined;

  override shouldComponentUpdate({ node }: { node: SubviewNode }): boolean {
    return !sameSubview(this.#drawn, node);
  }

  override componentWillUnmount(): void {
    this.#stop?.();
    this.#tree = undefined;
  }

  override render(): ComponentChild {
    const { node, draw } = this.props;
    // A forced update skips `shouldComponentUpdate`, and may bring another node as well.
    if (!this.#tree || !sameSubview(this.#drawn, node)) {
      this.componentWillUnmount();
      this.#drawn = node;
      const tree = computed(() => node.view(node.props));
      this.#stop = tree.subscribe(() => this.#tree && this.forceUpdate());
      this.#tree = tree;
    }
    return draw(this.#tree.peek());
  }
}

function element(
  { tag, attributes: { use: _, ...attributes }, children }: ElementNode,
  draw: Draw,
  extra: object,
): ComponentChild {
  return h(tag, { ...attributes, ...extra }, children.map(draw));
}

class WithBehaviour extends Component<{ node: ElementNode; draw: Draw }> {
  readonly #ref = { current: null };
  #cleanUp: (() => void) | undefined;

  override componentDidMount(): void {
    this.#cleanUp = (this.props.node.attributes.use as Behaviour)(this.#ref.current as never);
  }

  override componentDidUpdate({ node: before }: { node: ElementNode }): void {
    if (before.attributes.use === this.props.node.attributes.use && before.tag === this.props.node.tag) return;
    this.componentWillUnmount();
    this.componentDidMount();
  }

  override componentWillUnmount(): void {
    this.#cleanUp?.();
  }

  override render(): ComponentChild {
    return element(this.props.node, this.props.draw, { ref: this.#ref });
  }
}

/** Draws a view into an element, for hosts with no virtual DOM of their own. Returns a function that removes it. */
export function renderInto(host: HTMLElement, view: ViewNode, mount: Mount): () => void {
  const draw: Draw = (node) => {
    if (typeof node !== "object" || node === null) return node;
    if (!("kind" in node)) return h(Fragment, null, node.map(draw));
    const { key } = node;
    if (node.kind === "subview") return h(Subview, { key, node, draw });
    if (node.kind === "outlet") return h(Outlet, { key, node, draw, mount });
    return node.attributes.use ? h(WithBehaviour, { key, node, draw }) : element(node, draw, { key });
  };
  render(draw(view), host);
  return () => render(null, host);
}
