import { signal } from "@preact/signals-core";
import type { BundledLanguage, BundledTheme, GrammarState, Highlighter } from "shiki";
import type { Highlight } from "../markdown/highlighter.ts";
import type { MarkdownPlugin } from "../markdown/options.ts";
import { cached } from "../protocol/cached.ts";

export interface ShikiOptions {
  /** Default: `github-light-default`. */
  light?: BundledTheme | undefined;
  /** Default: `github-dark-default`. */
  dark?: BundledTheme | undefined;
}

let shared: Promise<Highlighter> | undefined;

async function loadHighlighter(
  language: string,
  themes: { light: BundledTheme; dark: BundledTheme },
): Promise<Highlight | undefined> {
  const { bundledLanguages, createHighlighter, createJavaScriptRegexEngine } = await import("shiki");
  if (!Object.hasOwn(bundledLanguages, language)) return undefined;
  const lang = language as BundledLanguage;
  // This engine needs no WebAssembly, which a content security policy may forbid.
  shared ??= createHighlighter({ langs: [], themes: [], engine: createJavaScriptRegexEngine({ forgiving: true }) });
  const highlighter = await shared;
  await Promise.all([highlighter.loadLanguage(lang), highlighter.loadTheme(themes.light, themes.dark)]);

  return (code, above) => {
    const { tokens, grammarState } = highlighter.codeToTokens(code.slice(0, -1), {
      lang,
      themes,
      defaultColor: "light-dark()",
      ...(above ? { grammarState: above as GrammarState } : {}),
    });
    const runs = tokens.flatMap((line) => [
      ...line.map(({ content, htmlStyle }) => ({ text: content, color: htmlStyle?.color })),
      { text: "\n" },
    ]);
    return { runs, context: grammarState };
  };
}

/**
 * Colours code with Shiki. It loads with the first code block, and each grammar when a block needs it.
 *
 * @example <CopilotChat markdownPlugins={[shiki({ dark: "nord" })]} />
 */
export function shiki({
  light = "github-light-default",
  dark = "github-dark-default",
}: ShikiOptions = {}): MarkdownPlugin {
  const loading = new Map<string, Promise<void>>();
  const loaded = signal<ReadonlyMap<string, Highlight | undefined>>(new Map());
  const load = (language: string) =>
    loadHighlighter(language.toLowerCase(), { light, dark }).then(
      (highlight) => {
        loaded.value = new Map(loaded.peek()).set(language, highlight);
      },
      (error) => console.warn("Vitrine: Shiki did not load, so code stays plain.", error),
    );
  return {
    code: {
      load: (language) => void cached(loading, language, () => load(language)),
      find: (language) => loaded.value.get(language),
    },
  };
}
