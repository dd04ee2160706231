import { Component, type ComponentChild, h, render } from "preact";
import type { OutletNode, Props, ViewNode } from "../view/nodes.ts";

export type Draw = (node: ViewNode) => ComponentChild;

/** A user's component, living in an element of its own. */
export interface Mounted {
  /** Called first with the props to start from. If it throws, the component is destroyed. */
  update(props: Props): void;
  destroy(): void;
}

export interface Place {
  host: HTMLElement;
  /** The standard part, if the component replaces one. It is drawn when it is first asked for. */
  children: (() => HTMLElement) | undefined;
  /** For a failure that does not come from `update`. */
  fail(error: unknown): void;
}

/** How a framework shows one of its components. */
export type Mount = (component: unknown, place: Place) => Mounted;

/** Keeps a user's component in step with its node. If the component throws, that costs its own place and no more. */
export class Outlet extends Component<{ node: OutletNode; draw: Draw; mount: Mount }> {
  readonly #ref: { current: HTMLElement | null } = { current: null };
  #mounted: Mounted | undefined;
  #component: unknown;
  #children: HTMLElement | undefined;
  #failed: OutletNode | undefined;

  override componentDidMount(): void {
    this.componentDidUpdate();
  }

  override componentDidUpdate(): void {
    const { node, mount } = this.props;
    const host = this.#ref.current;
    if (!host) return;
    if (this.#component !== node.component) this.componentWillUnmount();
    this.#component = node.component;
    try {
      if (this.#children) this.#drawChildren();
      this.#mounted ??= mount(node.component, {
        host,
        children: node.children ? () => this.#children ?? this.#drawChildren() : undefined,
        fail: this.#fail,
      });
      this.#mounted.update(node.props);
    } catch (error) {
      this.#fail(error);
    }
  }

  override componentWillUnmount(): void {
    const mounted = this.#mounted;
    this.#mounted = undefined;
    if (this.#children) render(null, this.#children);
    this.#children = undefined;
    try {
      mounted?.destroy();
    } catch (error) {
      this.props.node.onError(error);
    }
    this.#ref.current?.replaceChildren();
  }

  override render(): ComponentChild {
    const { node, draw } = this.props;
    return this.#failed === node ? draw(node.fallback) : h("div", { key: "host", class: "vt-outlet", ref: this.#ref });
  }

  #drawChildren(): HTMLElement {
    this.#children ??= Object.assign(document.createElement("div"), { className: "vt-outlet" });
    render(this.props.draw(this.props.node.children), this.#children);
    return this.#children;
  }

  readonly #fail = (error: unknown): void => {
    this.#failed = this.props.node;
    this.componentWillUnmount();
    this.#failed.onError(error);
    this.forceUpdate();
  };
}
