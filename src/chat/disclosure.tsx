import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { ICONS } from "./icons.ts";

/** One quiet line, which opens to show the work behind a reply. */
export function disclosure(kind: string, summary: string, isLive: boolean, content: ViewNode): ViewNode {
  return (
    <details class={`vt-disclosure vt-${kind}`} data-streaming={isLive || undefined}>
      <summary class="vt-disclosure-summary">
        {summary}
        <span class="vt-chevron">{ICONS.chevron}</span>
      </summary>
      <div class="vt-disclosure-text">{content}</div>
    </details>
  );
}
