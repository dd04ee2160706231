import { effect } from "@preact/signals-core";
import type { MarkdownPlugin } from "../markdown/options.ts";
import { h } from "../view/jsx.ts";
import { lazy } from "../view/lazy.ts";
import type { Behaviour } from "../view/nodes.ts";
import { MATH_SYNTAX } from "./math-syntax.ts";

const library = lazy(() => import("katex"), "maths stays as it was written");

const OPTIONS = { strict: false, trust: false, maxSize: 20, maxExpand: 200 } as const;
/** Longer TeX than this is shown as it was written. */
const MAX_LENGTH = 10_000;

const typeset =
  (tex: string, displayMode: boolean): Behaviour =>
  (element) => {
    library.load();
    return effect(() => {
      element.textContent = tex;
      try {
        if (tex.length <= MAX_LENGTH) library.get()?.default.render(tex, element, { ...OPTIONS, displayMode });
      } catch {
        // It is wrong, or has not all arrived.
        element.textContent = tex;
      }
    });
  };

/**
 * Typesets maths in replies. KaTeX loads with the first formula. Import `katex/dist/katex.min.css` too.
 *
 * @example <CopilotChat markdownPlugins={[katex()]} />
 */
export function katex(): MarkdownPlugin {
  return {
    math: {
      syntax: MATH_SYNTAX,
      draw: (tex, isBlock) => (
        <span class="vt-md-math" dir="ltr" data-block={isBlock || undefined} use={typeset(tex, isBlock)} />
      ),
    },
  };
}
