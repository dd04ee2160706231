import { computed } from "@preact/signals-core";
import type { A2UIComponent } from "../client/mode.ts";
import { isObject, own } from "../protocol/json.ts";
import { h } from "../view/jsx.ts";
import type { ElementNode, ViewNode } from "../view/nodes.ts";
import type { Catalog, ComponentSpec } from "./catalog.ts";
import { VIEWS } from "./components/index.ts";
import { drawCustom } from "./custom.tsx";
import { type Path, toPath } from "./data-model.ts";
import { type Environment, Instance } from "./instance.ts";
import { resolve, toText } from "./resolve.ts";
import { childReferences, itemsAt } from "./tree.ts";

/** The components that a client can draw. */
export interface Kit {
  catalog: Catalog;
  custom: ReadonlyMap<string, A2UIComponent>;
}

/** A template's rows are drawn and laid out in pages, so that a new row, or a change in one, costs one page. */
const PAGE = 64;

/** One component: a subscription boundary, which runs again only for its own definition and the data bound to it. */
function Component({ self, kit }: { self: Instance; kit: () => Kit }): ViewNode {
  const component = self.environment.surface.component(self.id);
  if (!component) return null;
  const { definition } = component;
  if (!definition) return <div class="vt-a2-broken">{self.environment.label("renderFailed")}</div>;

  const name = String(definition.component);
  const spec = own(kit().catalog, name) as ComponentSpec;
  const custom = kit().custom.get(name);
  const props = self.bind(spec, definition);
  const node = (
    custom ? drawCustom(custom, spec, props, self) : own(VIEWS, name)?.(props as never, self)
  ) as ElementNode;

  const { weight, accessibility } = definition;
  if (weight === undefined && !isObject(accessibility)) return node;
  const { label, description } = (resolve(accessibility, self.scope) ?? {}) as Record<string, unknown>;
  const { attributes } = node;
  const named = label != null && {
    "aria-label": toText(label),
    role: attributes.role ?? (/^(div|span|p)$/.test(node.tag) ? "group" : undefined),
  };
  const style = weight === undefined ? attributes.style : { ...(attributes.style as object), flex: `${weight} 1 0%` };
  return {
    ...node,
    attributes: {
      ...attributes,
      ...named,
      style,
      ...(description != null && { "aria-description": toText(description) }),
    },
  };
}

/** Makes the functions that draw one surface's components. */
export function painter(kit: () => Kit): {
  root(environment: Environment, id: string): ViewNode;
  drawChildren: Environment["drawChildren"];
} {
  const instance = (environment: Environment, id: string, path: Path, parent?: Instance, key: string = id) => (
    <Component key={key} self={new Instance(environment, id, path, parent)} kit={kit} />
  );

  /** The survey reports a cycle. Here it only ends. */
  function child(parent: Instance, id: string, path: Path, key?: string): ViewNode {
    for (let above: Instance | undefined = parent; above; above = above.parent) {
      if (above.id === id && above.scope.path.join("/") === path.join("/")) return null;
    }
    return instance(parent.environment, id, path, parent, key);
  }

  function template(parent: Instance, id: string, pointer: string): ViewNode {
    const base = toPath(pointer, parent.scope.path);
    const items = computed(() => itemsAt(parent.scope.data, base));
    const pageCount = computed(() => Math.ceil(items.value.count / PAGE));
    const pages: ViewNode[] = [];

    function page(start: number): ViewNode {
      const scopes = () =>
        Array.from({ length: Math.max(0, Math.min(PAGE, items.value.count - start)) }, (_, i) =>
          items.value.scope(start + i),
        );
      const keys = computed(() => JSON.stringify(scopes().map((path) => path.at(-1))));
      let rows = new Map<string, ViewNode>();
      const Page = () => {
        rows = new Map(
          (JSON.parse(keys.value) as string[]).map((key) => [
            key,
            rows.get(key) ?? child(parent, id, [...base, key], key),
          ]),
        );
        return <div class="vt-a2-page">{[...rows.values()]}</div>;
      };
      return <Page key={start} />;
    }

    function Template(): ViewNode {
      pages.length = Math.min(pages.length, pageCount.value);
      while (pages.length < pageCount.value) pages.push(page(pages.length * PAGE));
      return [...pages];
    }
    return <Template />;
  }

  return {
    root: (environment, id) => instance(environment, id, []),
    drawChildren(parent, value) {
      const times = new Map<string, number>();
      return childReferences(value).map(({ id, path }) => {
        if (path !== undefined) return parent.once(`template ${id}\n${path}`, () => template(parent, id, path));
        // One id may stand in a list several times, as a divider's does.
        times.set(id, (times.get(id) ?? 0) + 1);
        const key = `${id}\n${times.get(id)}`;
        return parent.once(`child ${key}`, () => child(parent, id, parent.scope.path, key));
      });
    },
  };
}
