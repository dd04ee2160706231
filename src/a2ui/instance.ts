import { type Signal, signal } from "@preact/signals-core";
import type { Stage } from "../client/mode.ts";
import { cached } from "../protocol/cached.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { ComponentSpec } from "./catalog.ts";
import { type Path, toPath } from "./data-model.ts";
import type { Definition, UserAction } from "./messages.ts";
import { isBinding, resolve, type Scope, toText } from "./resolve.ts";
import type { Surface } from "./surface.ts";
import { typeOf } from "./tree.ts";
import type { Type } from "./types.ts";

/** What a surface is drawn within. */
export interface Environment extends Pick<Stage, "label"> {
  surface: Surface;
  /** Whether more of the surface may come. It reads signals. */
  isStreaming(): boolean;
  allowOrigins(): readonly string[];
  /** `label` is what the person would call it. */
  send(action: UserAction, label: string): void;
  renderFailed(component: string, cause: unknown): void;
  openUrl(address: string): void;
  /** Draws a component's child, or its list or template of children. */
  drawChildren(parent: Instance, value: unknown): ViewNode;
}

let instances = 0;

/** One component in one place. A template makes one for each item. */
export class Instance {
  readonly environment: Environment;
  readonly id: string;
  readonly scope: Scope;
  readonly parent: Instance | undefined;
  /** Unique on the page, for `id` and `name` attributes. */
  readonly uid = `vt-a2ui-${instances++}`;
  #kept: Map<string, unknown> | undefined;

  constructor(environment: Environment, id: string, path: Path, parent?: Instance) {
    const { surface } = environment;
    this.environment = environment;
    this.id = id;
    this.parent = parent;
    this.scope = { data: surface.data, path, onFault: (problem) => this.complain(`${problem}.`) };
  }

  /** This is found while a view draws, which is no time to change what other views read. */
  complain(problem: string): void {
    queueMicrotask(() => this.environment.surface.complain(`/components/${this.id}`, `"${this.id}": ${problem}`));
  }

  /** An input's value: what its `value` resolves to, unless that is not bound and the person has changed it. */
  get value(): unknown {
    const given = this.definition?.value;
    return (isBinding(given) ? undefined : this.state<unknown>("value", undefined).value) ?? resolve(given, this.scope);
  }

  get definition(): Definition | undefined {
    return this.environment.surface.component(this.id)?.definition;
  }

  /** Something made once for this place: a behaviour, a signal or a node. */
  once<T>(key: string, make: () => T): T {
    this.#kept ??= new Map();
    return cached(this.#kept, key, make) as T;
  }

  /** State of the view's own, such as the open tab. */
  state<T>(key: string, initial: T): Signal<T> {
    return this.once(key, () => signal(initial));
  }

  /** Writes an input's `value`: to the model if it is bound, or else only for this place. */
  readonly setValue = (value: unknown): void => {
    const { value: bound, variant } = this.definition ?? {};
    const place = isBinding(bound) ? toPath(bound.path, this.scope.path) : [this.id, ...this.scope.path].join("/");
    // A component of the app's has no variant to go by.
    const isSecret =
      variant === "obscured" || /passw/i.test(`${this.definition?.component} ${this.definition?.type} ${place}`);
    this.environment.surface.entries.enter(place, value, isSecret);
    if (!isBinding(bound)) this.state<unknown>("value", undefined).value = value;
  };

  /**
   * The properties, ready to use: values resolved, children as nodes, actions as functions, and `checks` as the
   * messages of those that fail. The reader is subscribed to the data that they are bound to.
   */
  bind(spec: ComponentSpec, definition: Definition): JsonObject {
    const props = this.#bindAll(spec, definition);
    return "value" in props || "value?" in spec.fields ? { ...props, value: this.value } : props;
  }

  #bindAll(spec: ComponentSpec, given: JsonObject): JsonObject {
    const entries = Object.entries(given).flatMap(([name, value]) => {
      const type = value === undefined ? undefined : typeOf(spec, name, value);
      return type ? [[name, this.#bind(type, value)]] : [];
    });
    return Object.fromEntries(entries);
  }

  #bind(type: Type, value: unknown): unknown {
    switch (type.kind) {
      case "child":
      case "children":
        return this.environment.drawChildren(this, value);
      case "action":
        return (extra?: unknown) => this.#act(value as JsonObject, extra);
      case "checks":
        return (value as JsonObject[]).flatMap(({ condition, message }) =>
          resolve(condition, this.scope) ? [] : message,
        );
      case "list":
        return (value as unknown[]).map((item) => this.#bind(type.item as Type, item));
      case "object":
        return this.#bindAll({ fields: type.fields ?? {} }, value as JsonObject);
      default:
        return resolve(value, this.scope);
    }
  }

  /** A plain object that the developer's component passes joins the context. */
  #act({ event, functionCall }: JsonObject, extra: unknown): void {
    const { surface, send, openUrl } = this.environment;
    if (isObject(functionCall) && functionCall.call === "openUrl")
      openUrl(String((resolve(functionCall.args, this.scope) as JsonObject | undefined)?.url));
    if (!isObject(event)) return;
    const bound = Object.entries(event.context ?? {}).map(([key, value]) => [key, resolve(value, this.scope) ?? null]);
    const added = isObject(extra) && Object.getPrototypeOf(extra) === Object.prototype ? extra : {};
    const context = { ...Object.fromEntries(bound), ...added };
    const name = String(event.name);
    const caption = resolve(surface.component(String(this.definition?.child))?.definition?.text, this.scope);
    surface.entries.sent();
    send(
      { name, surfaceId: surface.id, sourceComponentId: this.id, timestamp: new Date().toISOString(), context },
      toText(caption) || name,
    );
  }
}

/** Draws one kind of component, from the properties that `bind` gives. It returns one element. */
export type ComponentView<Props = never> = (props: Props, self: Instance) => ViewNode;
