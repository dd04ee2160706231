import { cached } from "../../protocol/cached.ts";
import { morphAttributes } from "./attributes.ts";

/** What may hold state, or be held by a script, and so is worth moving when the markup around it changes. */
const STATEFUL = "[id],input,textarea,select,button,details,canvas,video,audio";

const isElement = (node: Node | null | undefined): node is Element => node?.nodeType === Node.ELEMENT_NODE;
const signatureOf = (element: Element) => (element.id ? `${element.nodeName}#${element.id}` : element.outerHTML);
const scriptsIn = (root: Element) => [...root.querySelectorAll("script")].map(({ outerHTML }) => outerHTML).join("");

function parse(html: string): HTMLElement {
  const { documentElement } = new DOMParser().parseFromString(`<!doctype html><head>${html}`, "text/html");
  documentElement.normalize();
  return documentElement;
}

/** For each new element, the old one that it continues: one that is the same, or else the next of its kind. */
function continuations(before: Node[], after: Node[]): Map<Node, Element> {
  const [unused, found] = [new Set(before.filter(isElement)), new Map<Node, Element>()];
  for (const keyOf of [signatureOf, ({ nodeName }: Element) => nodeName]) {
    const candidates = new Map<string, Element[]>();
    for (const element of [...unused].reverse()) cached(candidates, keyOf(element), () => []).push(element);
    for (const element of after.filter(isElement)) {
      const match = found.has(element) ? undefined : candidates.get(keyOf(element))?.pop();
      if (match && unused.delete(match)) found.set(element, match);
    }
  }
  return found;
}

/**
 * Carries an edit of a page's source into the living page. It compares the old source with the new, never either with
 * the page, so whatever scripts and the person have done outside the edited part stays as it is.
 */
export class Morph {
  /** The source as it was parsed, kept in step with each edit. */
  #model: HTMLElement | undefined;
  readonly #html: string;
  readonly #born = new Map<Node, Node[]>();
  readonly #live = new WeakMap<Node, ChildNode>();
  /** What edits have taken out. It returns, with its state and listeners, if it is put back or put elsewhere. */
  readonly #spare = new Map<string, Element[]>();
  #removed: Node[] = [];
  #placements: (() => void)[] = [];

  /** Make it once the page is parsed and before its scripts run. The nodes in `ours` are not of the source. */
  constructor(html: string, ours: ReadonlySet<Node>) {
    this.#html = html;
    document.normalize();
    for (const element of document.querySelectorAll("*"))
      this.#born.set(
        element,
        [...element.childNodes].filter((child) => !ours.has(child)),
      );
  }

  /** Returns what makes the change, or nothing if that is to a `<script>`, which has run. */
  plan(html: string): (() => void) | undefined {
    const [model, next] = [this.#paired(), parse(html)];
    if (scriptsIn(model) !== scriptsIn(next)) return undefined;
    return () => {
      // All that goes is set aside before anything is placed, so that it can turn up anywhere.
      this.#compare(model, next);
      for (const place of this.#placements) place();
      for (const node of this.#removed) if (!model.contains(node)) this.#live.get(node)?.remove();
      [this.#placements, this.#removed] = [[], []];
      this.#morphTemplates(model, next);
    };
  }

  #paired(): HTMLElement {
    if (this.#model) return this.#model;
    this.#model = parse(this.#html);
    this.#pair(this.#model, document.documentElement);
    this.#born.clear();
    return this.#model;
  }

  /** An inline script may have added to the page, or taken from it, while it was being parsed. */
  #pair(node: Node, live: Node): void {
    this.#live.set(node, live as ChildNode);
    const born = this.#born.get(live) ?? [];
    const isUntouched = born.length === node.childNodes.length;
    let next = 0;
    for (const child of node.childNodes) {
      const fits = (other: Node) =>
        other.nodeName === child.nodeName && (isUntouched || (other as Element).id === (child as Element).id);
      let at = next;
      while (at < born.length && !fits(born[at] as Node)) at++;
      if (at === born.length) continue;
      this.#pair(child, born[at] as Node);
      next = at + 1;
    }
  }

  #compare(old: Element, next: Element): void {
    if (old.isEqualNode(next)) return;
    morphAttributes(old, next, this.#live.get(old) as Element | undefined);
    const [before, after] = [[...old.childNodes], [...next.childNodes]];
    let start = 0;
    while (start < after.length && before[start]?.isEqualNode(after[start] as Node)) start++;
    let stop: Node | null = null;
    while (start < Math.min(before.length, after.length) && before.at(-1)?.isEqualNode(after.at(-1) as Node)) {
      stop = before.pop() as Node;
      after.pop();
    }

    const [was, wanted] = [before.slice(start), after.slice(start)];
    const found = continuations(was, wanted);
    const kept = new Set<Node>(found.values());
    for (const node of was) if (isElement(node) && !kept.has(node)) this.#setAside(node);
    for (const [element, match] of found) this.#compare(match, element as Element);
    this.#placements.push(() => this.#arrange(old, wanted, found, before[start - 1], stop));
  }

  /** Makes `wanted` the children of `parent` between `first` and `stop`. What is in its place already is not touched. */
  #arrange(
    parent: Element,
    wanted: Node[],
    found: Map<Node, Element>,
    first: Node | undefined,
    stop: Node | null,
  ): void {
    let previous = first;
    const upcoming = () => {
      const node = previous ? previous.nextSibling : parent.firstChild;
      return node === stop ? null : node;
    };
    for (const node of wanted) {
      let placed: Node | null = found.get(node) ?? null;
      if (placed) while (upcoming() && !isElement(upcoming())) this.#setAside(upcoming() as ChildNode);
      else if (!isElement(node) && upcoming()?.nodeType === node.nodeType) {
        placed = upcoming() as ChildNode;
        for (const text of [placed, this.#live.get(placed)]) if (text) text.nodeValue = node.nodeValue;
      }
      placed ??= this.#obtain(node);
      if (placed !== upcoming()) this.#insert(parent, placed, upcoming() ?? stop);
      previous = placed;
    }
    while (upcoming()) this.#setAside(upcoming() as ChildNode);
  }

  #setAside(node: ChildNode): void {
    if (isElement(node)) {
      for (const element of [node, ...node.querySelectorAll(STATEFUL)])
        cached(this.#spare, signatureOf(element), () => []).push(element);
    }
    node.remove();
    this.#removed.push(node);
  }

  /** A node for the model, and its living twin: a spare one if any fits, or else new. */
  #obtain(wanted: Node): Node {
    const spares = (isElement(wanted) && this.#spare.get(signatureOf(wanted))) || [];
    let node: Node | undefined = spares.shift();
    while (node && this.#model?.contains(node)) node = spares.shift();
    if (!node) {
      node = wanted.cloneNode();
      this.#live.set(node, document.importNode(wanted) as ChildNode);
    }
    if (isElement(node)) this.#compare(node, wanted as Element);
    return node;
  }

  #insert(parent: Element, node: Node, before: Node | null): void {
    parent.insertBefore(node, before);
    const [host, live] = [this.#live.get(parent) as Element | undefined, this.#live.get(node)];
    if (!host || !live) return;
    let previous = node.previousSibling;
    while (previous && this.#live.get(previous)?.parentNode !== host) previous = previous.previousSibling;
    const first = host === document.head ? null : host.firstChild;
    const anchor = previous ? (this.#live.get(previous) as ChildNode).nextSibling : first;
    if (anchor === live) return;
    // Any other way to move a node costs its focus and its scroll position.
    if (live.isConnected && host.isConnected && host.moveBefore) host.moveBefore(live, anchor);
    else host.insertBefore(live, anchor);
  }

  /** A template's content is no child of it, so no comparison of nodes sees that. */
  #morphTemplates(model: Element, next: Element): void {
    const wanted = next.querySelectorAll("template");
    for (const [index, template] of model.querySelectorAll("template").entries()) {
      const { innerHTML } = wanted[index] ?? template;
      if (innerHTML !== template.innerHTML)
        for (const target of [template, this.#live.get(template)]) Object.assign(target ?? {}, { innerHTML });
    }
  }
}
