import type { Mount } from "../dom/outlet.ts";
import type { Props } from "../view/nodes.ts";

export interface RendererPlace {
  /** The element that is this renderer's to fill. It is the same at every call. */
  host: HTMLElement;
  /** Aborted when the place is removed. */
  signal: AbortSignal;
}

/**
 * Draws a call or a part, and is called again whenever its props change. Return a node or text to show, or draw into
 * `host` and return nothing. To keep a node's state and focus, return the same node again.
 */
export type Renderer<Given = Props> = (props: Given, place: RendererPlace) => unknown;

export const mountRenderer: Mount = (component, { host, children }) => {
  const removal = new AbortController();
  return {
    update(props) {
      const given = children ? Object.defineProperty({ ...props }, "children", { get: children }) : props;
      const content = (component as Renderer)(given, { host, signal: removal.signal });
      if (content === undefined || (content === host.firstChild && content === host.lastChild)) return;
      host.replaceChildren(content instanceof Node ? content : String(content ?? ""));
    },
    destroy: () => removal.abort(),
  };
};
