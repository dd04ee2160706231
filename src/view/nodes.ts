/**
 * The neutral view tree. Views return these plain, immutable nodes and each framework's adapter draws them.
 * A node that keeps its identity between two draws is skipped whole.
 */
export type ViewNode = ElementNode | SubviewNode | OutletNode | readonly ViewNode[] | Primitive;

type Primitive = string | number | boolean | null | undefined;
export type Key = string | number;
export type Props = Readonly<Record<string, unknown>>;

/** DOM behaviour. It is attached again whenever its identity changes, so make it outside the view. */
export type Behaviour<E extends Element = HTMLElement> = (element: E) => (() => void) | undefined;

/** Attributes are spelled as in the DOM (`tabIndex`, `aria-label`), except for `class`. */
export interface Attributes extends Props {
  readonly key?: Key;
  readonly class?: string;
  readonly onClick?: () => void;
  readonly use?: Behaviour<never>;
}

export interface ElementNode {
  readonly kind: "element";
  readonly key: Key | undefined;
  readonly tag: string;
  readonly attributes: Attributes;
  readonly children: readonly ViewNode[];
}

/** A subscription boundary: `view` runs again only when a prop or a signal that it read has changed. */
export interface SubviewNode {
  readonly kind: "subview";
  readonly key: Key | undefined;
  readonly view: (props: Props) => ViewNode;
  readonly props: Props;
}

/** A user's component, which only the adapter knows how to draw. */
export interface OutletNode {
  readonly kind: "outlet";
  readonly key?: Key;
  readonly component: unknown;
  readonly props: Props;
  /** Handed to the component as its children. */
  readonly children?: ViewNode;
  /** Drawn instead if the component throws, until the node changes. */
  readonly fallback: ViewNode;
  readonly onError: (error: unknown) => void;
}

/** Whether two sets of props would draw the same. */
export function sameProps(a: Props, b: Props): boolean {
  const names = Object.keys(a);
  return names.length === Object.keys(b).length && names.every((name) => Object.is(a[name], b[name]));
}

/** Whether two subviews would draw the same, so that an adapter can keep the one that it has. */
export function sameSubview(a: SubviewNode | undefined, b: SubviewNode): boolean {
  return a?.view === b.view && sameProps(a.props, b.props);
}
