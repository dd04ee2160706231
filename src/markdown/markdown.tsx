import { computed } from "@preact/signals-core";
import { element, h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { MarkdownOptions } from "./options.ts";
import { type Follow, Painter } from "./painter.tsx";
import { parse } from "./parse.ts";
import { MarkdownStream } from "./stream.ts";
import { textOf, tokenAt } from "./tokens.ts";

export type { MarkdownOptions };

/**
 * Draws a markdown text as it arrives. Returns one stable node, to be kept for as long as the message is. It starts
 * no effects, so it needs no disposal and works on a server.
 *
 * @param source Reads signals. The text usually grows at its end, but may be replaced whole.
 */
export function markdown(source: () => { text: string; streaming: boolean }, options: MarkdownOptions): ViewNode {
  const stream = new MarkdownStream(options.plugins?.math?.syntax);
  const snapshot = computed(() => {
    const { text, streaming } = source();
    return stream.read(text, streaming);
  });
  const outline = computed(() => `${snapshot.value.edition}:${snapshot.value.blocks.length}`);

  // A settled block lets go of the snapshot, so that later tokens do not even notify it.
  const follow: Follow = (path) =>
    computed(() => {
      const now = snapshot.peek();
      return tokenAt((path[0] < now.settled ? now : snapshot.value).blocks, path);
    });
  const painter = new Painter(options, follow);
  const live = new Map<number, { block: ReturnType<Follow>; node: ViewNode }>();

  function Markdown(): ViewNode {
    outline.value;
    const { blocks, settled } = snapshot.peek();
    const nodes = blocks.map((token, index) => {
      const kept = live.get(index);
      if (kept?.block.peek() === token) return kept.node;
      // A block that arrives settled, as all of history does, needs no subview.
      if (!kept && index < settled) return painter.draw(token, [index]);
      const block = follow([index]);
      const node = <Block block={block} index={index} painter={painter} />;
      live.set(index, { block, node });
      return node;
    });
    return element("div", { class: "vt-markdown", dir: "auto" }, nodes);
  }
  return <Markdown />;
}

function Block({ block, index, painter }: { block: ReturnType<Follow>; index: number; painter: Painter }): ViewNode {
  return painter.draw(block.value, [index]);
}

/** The words without the markup, for a screen reader's announcement. */
export function plainText(text: string): string {
  return textOf(parse(text)).trim();
}
