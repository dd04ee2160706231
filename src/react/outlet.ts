import { Component, type ComponentType, createElement, type ReactNode, Suspense } from "react";
import type { OutletNode, Props } from "../view/nodes.ts";

interface OutletProps {
  node: OutletNode;
  content: ReactNode;
  fallback: ReactNode;
}

interface OutletState {
  node?: OutletNode;
  failed?: boolean;
}

function Call({ render, props }: { render: (props: Props) => ReactNode; props: Props }): ReactNode {
  return render(props);
}

/**
 * A function that is written inline is new at each render of its owner, and as an element type it would lose its state
 * every time. So it is called from a component that lasts for as long as the function's source is the same.
 */
function draw(component: unknown, props: Props): ReactNode {
  if (typeof component !== "function" || component.prototype?.isReactComponent)
    return createElement(component as ComponentType, props);
  return createElement(Call, { key: String(component), render: component as () => ReactNode, props });
}

/** A user's component. If it throws or suspends, that costs its own place and no more. */
export class Outlet extends Component<OutletProps, OutletState> {
  override state: OutletState = {};

  static getDerivedStateFromProps({ node }: OutletProps, state: OutletState): OutletState | null {
    return node === state.node ? null : { node, failed: false };
  }

  static getDerivedStateFromError(): OutletState {
    return { failed: true };
  }

  override componentDidCatch(error: unknown): void {
    this.props.node.onError(error);
  }

  override render(): ReactNode {
    const { node, content, fallback } = this.props;
    if (this.state.failed) return fallback;
    // Props may be a model's arguments, and a component may spread them onto an element.
    const { dangerouslySetInnerHTML: _, ...props } = node.props;
    return createElement(Suspense, null, draw(node.component, node.children ? { ...props, children: content } : props));
  }
}
