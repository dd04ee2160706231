import { isObject } from "../protocol/json.ts";
import type { ComponentSpec } from "./catalog.ts";
import { type DataModel, type Path, toPath } from "./data-model.ts";
import { Any, action } from "./dynamic-types.ts";
import type { Definition, Fault } from "./messages.ts";
import { child, children, fieldOf, type Type } from "./types.ts";

export interface Limits {
  /** The most components on a surface once its templates are expanded. Default: 100,000. */
  nodes: number;
  /** The deepest nesting of components. Default: 128. */
  depth: number;
}

export const LIMITS: Limits = { nodes: 100_000, depth: 128 };

/** A child: once, or once for each item at `path`. */
export interface Reference {
  id: string;
  path?: string;
}

/** The type of one of a component's properties. An open component's are told by their names and shapes. */
export function typeOf({ fields, open }: ComponentSpec, name: string, value: unknown): Type | undefined {
  const declared = fieldOf(fields, name);
  if (declared || !open || ["id", "component", "weight", "accessibility"].includes(name)) return declared;
  if (name === "child" || name === "children") return name === "child" ? child : children;
  return isObject(value) && ("event" in value || "functionCall" in value) ? action : Any;
}

export function childReferences(value: unknown): Reference[] {
  return isObject(value)
    ? [{ id: String(value.componentId), path: String(value.path) }]
    : [value].flat().map((id) => ({ id: String(id) }));
}

export function referencesOf(definition: Definition, spec: ComponentSpec): Reference[] {
  const inside = (type: Type | undefined, value: unknown): Reference[] => {
    if (value === undefined) return [];
    if (type?.kind === "child" || type?.kind === "children") return childReferences(value);
    if (type?.kind === "list") return (value as unknown[]).flatMap((item) => inside(type.item, item));
    return type?.fields ? referencesOf(value as Definition, { fields: type.fields }) : [];
  };
  return Object.entries(definition).flatMap(([name, value]) => inside(typeOf(spec, name, value), value));
}

/** The scope of each item that a template repeats over. */
export function itemsAt(data: DataModel, path: Path): { count: number; scope(index: number): Path } {
  const keys = data.keys(path);
  return {
    count: typeof keys === "number" ? keys : keys.length,
    scope: (index) => [...path, typeof keys === "number" ? String(index) : (keys[index] as string)],
  };
}

interface Surveyed {
  id: string;
  data: DataModel;
  root: { value: string };
  component(
    id: string,
  ): { references: readonly Reference[]; faults: readonly Pick<Fault, "path" | "message">[] } | undefined;
}

/** Walks a surface as it would be drawn, before any of it is. `refusal` says why it must not be. */
export function survey(surface: Surveyed, limits: Limits): { faults: Fault[]; refusal: string | undefined } {
  const faults = new Map<string, Fault>();
  const note = (path: string, message: string, code: Fault["code"] = "VALIDATION_FAILED") =>
    faults.size < 20 && faults.set(message, { code, surfaceId: surface.id, path, message });
  const above = new Set<string>();
  let nodes = 0;
  let refusal: string | undefined;

  function visit(id: string, scope: Path, parent?: string): void {
    if (++nodes > limits.nodes)
      refusal = `The surface is over the limit of ${limits.nodes} components (a2ui.limits.nodes).`;
    else if (above.size >= limits.depth)
      refusal = `The surface is nested past the limit of ${limits.depth} (a2ui.limits.depth).`;
    if (refusal) return;
    const component = surface.component(id);
    const place = `${id}\n${scope.join("/")}`;
    if (!component)
      note(
        `/components/${id}`,
        parent
          ? `"${parent}" has the child "${id}", which is not defined.`
          : `There is no component with the id "${id}".`,
      );
    else if (above.has(place)) note(`/components/${id}`, `"${id}" contains itself.`);
    else {
      for (const { path, message } of component.faults) note(path, message);
      above.add(place);
      for (const reference of component.references) {
        const items = reference.path === undefined ? undefined : itemsAt(surface.data, toPath(reference.path, scope));
        for (let index = 0; index < (items?.count ?? 1) && !refusal; index++)
          visit(reference.id, items?.scope(index) ?? scope, id);
      }
      above.delete(place);
    }
  }

  visit(surface.root.value, []);
  if (refusal) note("/components", refusal, "LIMIT_EXCEEDED");
  return { faults: [...faults.values()], refusal };
}
