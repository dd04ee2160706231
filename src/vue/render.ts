import {
  computed,
  type Directive,
  defineComponent,
  Fragment,
  h,
  type VNode,
  type VNodeChild,
  withDirectives,
} from "vue";
import { type Behaviour, type SubviewNode, sameSubview, type ViewNode } from "../view/nodes.ts";
import { Outlet } from "./outlet.ts";
import { useSignals } from "./signals.ts";

const Subview = defineComponent(
  (props: { node: SubviewNode }) => {
    const current = computed<{ node: SubviewNode; run(): ViewNode }>((before) => {
      const { node } = props;
      return before && sameSubview(before.node, node) ? before : { node, run: () => node.view(node.props) };
    });
    const tree = useSignals(() => current.value.run);
    return () => render(tree.value);
  },
  { name: "VitrineView", props: ["node"] },
);

const cleanUps = new WeakMap<HTMLElement, (() => void) | undefined>();

const vUse: Directive<HTMLElement, Behaviour> = {
  mounted: (element, { value }) => cleanUps.set(element, value(element)),
  updated(element, { value, oldValue }) {
    if (value === oldValue) return;
    cleanUps.get(element)?.();
    cleanUps.set(element, value(element));
  },
  beforeUnmount: (element) => cleanUps.get(element)?.(),
};

/** A view node as Vue's. */
export function render(node: ViewNode): VNodeChild {
  if (typeof node !== "object" || node === null) return node;
  if (!("kind" in node)) return h(Fragment, node.map(render) as VNode[]);
  const { key } = node;
  if (node.kind === "subview") return h(Subview, { key, node });
  if (node.kind === "outlet") return h(Outlet, { key, node, draw: render });
  const { use, ...attributes } = node.attributes;
  const [first] = node.children;
  const element = h(
    node.tag,
    { ...attributes, key },
    node.children.length === 1 && typeof first === "string" ? first : node.children.map(render),
  );
  return use ? withDirectives(element, [[vUse, use]]) : element;
}
