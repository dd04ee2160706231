import {
  type Component,
  type ComponentOptions,
  camelize,
  defineComponent,
  type FunctionalComponent,
  h,
  onErrorCaptured,
  shallowRef,
  toRaw,
  type VNodeChild,
} from "vue";
import type { OutletNode, Props, ViewNode } from "../view/nodes.ts";

type Draw = (node: ViewNode) => VNodeChild;

/** What Vue would act on, were it to fall through to an element. */
const ACTIVE = /^(on|inner|outer|ref|src|\W)|^(key|is|class|style|href|action|formaction)$/i;

function declaredProps({ props = {}, mixins = [], extends: base }: ComponentOptions): string[] {
  const inherited = [...mixins, ...(base ? [base] : [])].flatMap((options) =>
    declaredProps(options as ComponentOptions),
  );
  return [...(Array.isArray(props) ? props : Object.keys(props)), ...inherited].map(camelize);
}

/** Vue sets what a component does not declare on its root element, and props may be a model's arguments. */
function accepted(component: ComponentOptions, props: Props): Props {
  const declared = declaredProps(component);
  const isAsync = component.name === "AsyncComponentWrapper";
  return Object.fromEntries(
    Object.entries(props).filter(([name]) => (isAsync ? !ACTIVE.test(name) : declared.includes(camelize(name)))),
  );
}

/** A component of its own, so that what a slot or a render function throws is thrown below the boundary. */
const Content: FunctionalComponent<{ node: OutletNode; draw: Draw }> = ({ node, draw }) => {
  const component = toRaw(node.component);
  const standard = node.children ? () => draw(node.children) : undefined;
  if (typeof component !== "function")
    return h(component as Component, { ...accepted(component as ComponentOptions, node.props) }, { default: standard });
  const props = standard ? { ...node.props, children: standard() } : node.props;
  return component(props, { slots: { default: standard }, attrs: {}, emit() {} });
};
Content.props = ["node", "draw"];

/** A user's component or slot. If it throws, that costs its own place and no more. */
export const Outlet = defineComponent(
  (props: { node: OutletNode; draw: Draw }) => {
    const failed = shallowRef<OutletNode>();
    onErrorCaptured((error, _, where) => {
      // What a click throws leaves the component standing, and is the app's to hear of. Production builds give a code.
      if (/event handler|-[56]$/.test(where)) return true;
      failed.value = props.node;
      props.node.onError(error);
      return false;
    });
    return () => (failed.value === props.node ? props.draw(props.node.fallback) : h(Content, { ...props }));
  },
  { name: "VitrineOutlet", props: ["node", "draw"] },
);
