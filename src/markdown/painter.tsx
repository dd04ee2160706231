import { type ReadonlySignal, signal } from "@preact/signals-core";
import { element, h } from "../view/jsx.ts";
import type { Attributes, ElementNode, ViewNode } from "../view/nodes.ts";
import { codeBody } from "./code.tsx";
import { Image } from "./image.tsx";
import type { MarkdownOptions } from "./options.ts";
import { type Branch, type Path, type Token, textOf } from "./tokens.ts";

/** The token at a path, for as long as it can change. */
export type Follow = (path: Path) => ReadonlySignal<Branch | undefined>;

/** Past this many, items, rows and a quote's blocks are grouped, so that an adapter can skip them a group at a time. */
const GROUP = 32;

/** Draws one message's tokens. A token that keeps its identity is drawn once, and its node keeps its identity too. */
export class Painter {
  readonly #options: MarkdownOptions;
  readonly #follow: Follow;
  readonly #nodes = new WeakMap<Branch, ViewNode>();
  readonly #groups = new WeakMap<Branch, ViewNode>();
  readonly #frames = new Map<string, { block: ReturnType<Follow>; language: string; node: ViewNode }>();
  readonly #consented = signal<readonly string[]>([]);

  constructor(options: MarkdownOptions, follow: Follow) {
    this.#options = options;
    this.#follow = follow;
  }

  /** Only blocks need a `path`. */
  draw(token: Token | undefined, path: Path = [0]): ViewNode {
    if (typeof token !== "object") return token;
    let node = this.#nodes.get(token);
    if (!node) {
      node = this.#create(token, path);
      this.#nodes.set(token, node);
    }
    return node;
  }

  #create(token: Branch, path: Path): ViewNode {
    switch (token.type) {
      case "paragraph":
        return this.#wrap(token, "p", { class: "vt-md-block" });
      case "verbatim":
        return this.#wrap(token, "p", { class: "vt-md-block vt-md-verbatim" });
      case "heading":
        return this.#wrap(token, `h${token.level}`, { class: `vt-md-block vt-md-heading vt-md-h${token.level}` });
      case "rule":
        return <hr class="vt-md-block vt-md-rule" />;
      case "quote":
        return element("blockquote", { class: "vt-md-block vt-md-quote" }, this.#blocks(token, path));
      case "code":
        return <div class="vt-md-block">{this.#frame(token, path)}</div>;
      case "list": {
        const tag = token.start === undefined ? "ul" : "ol";
        const classes = `vt-md-block vt-md-list vt-md-${tag}${token.loose ? " vt-md-loose" : ""}`;
        return element(tag, { class: classes, start: token.start }, this.#blocks(token, path));
      }
      case "item":
        // The key is for an adapter that must number items itself.
        return { ...(this.#item(token, path) as ElementNode), key: path.at(-1) };
      case "table":
        return (
          <div class="vt-md-block vt-md-scroll" tabIndex={0}>
            <table class="vt-md-table">
              <thead>{this.draw(token.head)}</thead>
              {this.#blocks(token, path, (rows) => [element("tbody", { class: "vt-md-rows" }, rows)])}
            </table>
          </div>
        );
      case "row":
        return this.#wrap(token, "tr", {});
      case "cell": {
        const tag = token.header ? "th" : "td";
        return this.#wrap(token, tag, { class: `vt-md-${tag}${token.align ? ` vt-md-${token.align}` : ""}` });
      }
      case "strong":
      case "em":
      case "del":
        return this.#wrap(token, token.type, { class: `vt-md-${token.type}` });
      case "codespan":
        return this.#wrap(token, "code", { class: "vt-md-code" });
      case "math":
        return this.#options.plugins?.math?.draw(textOf(token.children), token.isBlock);
      case "break":
        return <br />;
      case "link": {
        const { href, title } = token;
        return this.#wrap(token, "a", {
          class: "vt-md-link",
          href,
          title,
          target: "_blank",
          rel: "noopener noreferrer",
        });
      }
      case "image": {
        const { src, title, children } = token;
        return (
          <Image src={src} alt={textOf(children)} title={title} consented={this.#consented} options={this.#options} />
        );
      }
    }
  }

  #wrap(token: Branch, tag: string, attributes: Attributes): ViewNode {
    return element(tag, attributes, this.#spans(token));
  }

  #spans({ children }: Branch): ViewNode[] {
    return children.map((span) => this.draw(span));
  }

  #blocks({ children }: Branch, path: Path, wrap = (nodes: ViewNode[]) => nodes): ViewNode[] {
    const drawFrom = (start: number) =>
      wrap(children.slice(start, start + GROUP).map((child, index) => this.draw(child, [...path, start + index])));
    const nodes = drawFrom(0);
    for (let start = GROUP; start < children.length; start += GROUP) {
      // Children freeze in order, so a group is unchanged if its last one is.
      const last = (children[start + GROUP - 1] ?? children.at(-1)) as Branch;
      if (!this.#groups.has(last)) this.#groups.set(last, <Group nodes={drawFrom(start)} />);
      nodes.push(this.#groups.get(last));
    }
    return nodes;
  }

  /** The first paragraph has no `<p>` even in a loose list, so an item keeps its DOM when its list turns loose. */
  #item(item: Branch & { type: "item" }, path: Path): ViewNode {
    const [first] = item.children;
    const nodes = this.#blocks(item, path);
    if (typeof first !== "object" || first.type !== "paragraph") return element("li", { class: "vt-md-item" }, nodes);
    if (item.checked === undefined) {
      const spans = this.#spans(first);
      return element("li", { class: "vt-md-item" }, nodes.with(0, spans.length > 1 ? spans : spans[0]));
    }
    const label = (
      <label>
        <input type="checkbox" class="vt-md-box" checked={item.checked} disabled />
        {this.#spans(first)}
      </label>
    );
    return element("li", { class: "vt-md-item vt-md-task" }, nodes.with(0, label));
  }

  /** A growing block is a new token every time, so its frame is kept by its place. */
  #frame(token: Branch & { type: "code" }, path: Path): ViewNode {
    const { language } = token;
    const kept = this.#frames.get(path.join());
    if (kept?.language === language && kept.block.peek() === token) return kept.node;
    const block = this.#follow(path);
    const code = () => block.value?.children.join("\n") ?? "";
    const node = this.#options.codeBlock({
      language,
      code,
      body: codeBody(block, language, this.#options.plugins?.code),
    });
    this.#frames.set(path.join(), { block, language, node });
    return node;
  }
}

function Group({ nodes }: { nodes: ViewNode }): ViewNode {
  return nodes;
}
