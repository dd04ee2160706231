import type { ReadonlySignal } from "@preact/signals-core";
import { jsonEqual } from "../protocol/json.ts";
import { h } from "../view/jsx.ts";
import { lazy } from "../view/lazy.ts";
import type { ViewNode } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import type { Highlight } from "./highlighter.ts";
import type { MarkdownPlugin } from "./options.ts";
import type { Branch, Token } from "./tokens.ts";

/** Code is coloured, drawn and laid out this many lines at a time, so a long block redraws only its last page. */
const PAGE_LINES = 24;
/** A page longer than this is minified code or data, and stays plain. */
const MAX_COLOURED = 10_000;

/** Loaded by a behaviour, so that a server never loads it, and so draws the plain code that hydration expects. */
const highlighters = lazy(() => import("./highlighter.ts"), "code stays plain");
const BUILT_IN: NonNullable<MarkdownPlugin["code"]> = {
  load: highlighters.load,
  find: (language) => highlighters.get()?.highlighterFor(language),
};

interface Page {
  readonly lines: readonly Token[];
  readonly context: unknown;
  readonly node: ViewNode;
}

/** The `<pre>` of a code block: one stable node, which follows the block as it grows. */
export function codeBody(block: ReadonlySignal<Branch | undefined>, language: string, colours = BUILT_IN): ViewNode {
  const load = whileShown(() => void colours.load(language));
  const pages: Page[] = [];
  let highlight: Highlight | undefined;

  function Code(): ViewNode {
    if (language && !highlight) {
      highlight = colours.find(language);
      if (highlight) pages.length = 0;
    }
    const token = block.value;
    const lines = token?.type === "code" ? token.children : [];
    const count = Math.ceil(lines.length / PAGE_LINES);
    for (let index = 0; index < count; index++) {
      const own = lines.slice(index * PAGE_LINES, (index + 1) * PAGE_LINES);
      if (jsonEqual(own, pages[index]?.lines)) continue;
      // The pages below a changed one were coloured in its context.
      pages.length = index;
      pages.push(drawPage(own, pages.at(-1)?.context, highlight));
    }
    pages.length = count;
    return (
      <pre class="vt-md-pre" dir="ltr" tabIndex={0} use={language ? load : undefined}>
        <code class="vt-md-lines">{pages.map((page) => page.node)}</code>
      </pre>
    );
  }
  return <Code />;
}

function drawPage(lines: readonly Token[], above: unknown, highlight: Highlight | undefined): Page {
  const code = `${lines.join("\n")}\n`;
  const coloured = code.length > MAX_COLOURED ? undefined : highlight?.(code, above);
  const runs = coloured?.runs.map(({ kind, color, text }) =>
    kind ? <span class={`vt-md-${kind}`}>{text}</span> : color ? <span style={{ color }}>{text}</span> : text,
  );
  return { lines, context: coloured?.context, node: <span class="vt-md-lines">{runs ?? code}</span> };
}
