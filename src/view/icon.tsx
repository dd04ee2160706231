import { h } from "./jsx.ts";
import type { ViewNode } from "./nodes.ts";

/** A decorative line icon: one path on a 24 by 24 grid, stroked in the current colour. */
export function icon(path: string): ViewNode {
  return (
    <svg class="vt-icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}
