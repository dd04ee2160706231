import type { A2UIComponent } from "../client/mode.ts";
import { isObject, type JsonObject, own } from "../protocol/json.ts";
import { type Checked, checkArguments, toJsonSchema } from "../protocol/schema.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { BASIC, type ComponentSpec, specFromSchema } from "./catalog.ts";
import { action } from "./dynamic-types.ts";
import type { Instance } from "./instance.ts";
import { typeOf } from "./tree.ts";
import { children, type Type } from "./types.ts";

/** With no schema, a component has the properties of the basic one that it replaces, or else any. */
export function specOf({
  name,
  description,
  parameters,
  children: hasChildren,
  actions = [],
}: A2UIComponent): ComponentSpec {
  if (!parameters) return own(BASIC, name) ?? { fields: {}, open: true, description };
  const handlers = Object.fromEntries(actions.map((handler) => [`${handler}?`, action]));
  return {
    description,
    fields: {
      ...specFromSchema(toJsonSchema(name, parameters)),
      ...handlers,
      ...(hasChildren && { "children?": children }),
    },
  };
}

/** Takes the nodes out of a bound property and into `nodes`, since a component can only get them as its children. */
function withoutNodes(type: Type | undefined, value: unknown, nodes: ViewNode[]): unknown {
  if (type?.kind === "child" || type?.kind === "children") return void nodes.push(value as ViewNode);
  if (type?.kind === "list") return (value as unknown[]).map((item) => withoutNodes(type.item, item, nodes));
  return type?.fields && isObject(value) ? plainProps({ fields: type.fields }, value, nodes) : value;
}

function plainProps(spec: ComponentSpec, bound: JsonObject, nodes: ViewNode[]): JsonObject {
  const entries = Object.entries(bound).map(([name, value]) => [
    name,
    withoutNodes(typeOf(spec, name, value), value, nodes),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** The props that pass the developer's schema. While one is being checked, the last verdict stands. */
function checked(
  { parameters, actions = [] }: A2UIComponent,
  props: JsonObject,
  self: Instance,
): JsonObject | undefined {
  if (!parameters) return props;
  // Bound data may still be on its way.
  const invalid = (problem: string) => self.environment.isStreaming() || self.complain(problem);
  const text = JSON.stringify(props);
  const last = self.state<{ text: string; result: Checked } | undefined>("verdict", undefined);
  const verdict = last.value?.text === text ? undefined : checkArguments(parameters, text);
  if (verdict instanceof Promise) {
    void verdict.then((result) => {
      last.value = { text, result };
    });
  }
  const { args, error } = (verdict instanceof Promise ? undefined : verdict) ?? last.value?.result ?? {};
  if (error) invalid(error.message);
  return args && { ...args, ...Object.fromEntries(actions.map((name) => [name, props[name]])) };
}

/** One of the developer's components, with plain props, its actions as functions, and `setValue` for its `value`. */
export function drawCustom(custom: A2UIComponent, spec: ComponentSpec, bound: JsonObject, self: Instance): ViewNode {
  const { label, renderFailed } = self.environment;
  const streaming = self.environment.isStreaming();
  const nodes: ViewNode[] = [];
  const props = checked(custom, plainProps(spec, bound, nodes), self);
  const outlet = props && {
    kind: "outlet" as const,
    component: custom.render,
    props: self.definition?.value === undefined ? props : { ...props, setValue: self.setValue },
    children: nodes.length ? nodes : undefined,
    fallback: <div class="vt-a2-broken">{label("renderFailed")}</div>,
    // It gets another try with the rest of its data.
    onError: (error: unknown) => streaming || renderFailed(custom.name, error),
  };
  return <div class="vt-a2-custom">{outlet}</div>;
}
