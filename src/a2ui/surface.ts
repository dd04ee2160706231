import { computed, type Signal, signal } from "@preact/signals-core";
import { assign, keysOf } from "../client/edits/assign.ts";
import type { Assignment } from "../client/edits/change.ts";
import { cached } from "../protocol/cached.ts";
import { messageOf } from "../protocol/errors.ts";
import { isObject, jsonEqual, own } from "../protocol/json.ts";
import type { Catalog } from "./catalog.ts";
import { DataModel, type Path, toPath } from "./data-model.ts";
import { Entries, type Regard } from "./entries.ts";
import type { Fault, Operation } from "./messages.ts";
import { type Limits, type Reference, referencesOf, survey } from "./tree.ts";
import { type CheckedComponent, checkComponent, THEME } from "./validate.ts";

export interface Component extends CheckedComponent {
  readonly references: readonly Reference[];
}

/** One surface: its components, its data, and what is wrong with them. It touches no DOM. */
export class Surface {
  readonly id: string;
  readonly data = new DataModel();
  readonly entries = new Entries(this.data, (path, value) => this.#write(path, value));
  readonly root = signal("root");
  readonly primaryColor = signal<string | undefined>(undefined);
  /** The key of the source that wrote to it last. */
  readonly lastSource = signal("");
  sendsDataModel = false;
  readonly #catalog: () => Catalog;
  readonly #limits: Limits;
  readonly #components = new Map<string, Signal<Component | undefined>>();
  /** The faults of messages, as opposed to those of components. */
  readonly #complaints = signal<readonly Fault[]>([]);

  constructor(id: string, catalog: () => Catalog, limits: Limits) {
    this.id = id;
    this.#catalog = catalog;
    this.#limits = limits;
  }

  /** What a walk from the root finds. It runs again when the structure changes, and not for a value. */
  readonly tree = computed(() => survey(this, this.#limits));

  readonly faults = computed(() => [...this.#complaints.value, ...this.tree.value.faults]);

  /** The reader is subscribed to this id alone, whether or not it is defined yet. */
  component(id: string): Component | undefined {
    return this.#slot(id).value;
  }

  apply(operation: Operation, regard: Regard): void {
    if (operation.type === "components") for (const given of operation.components) this.#define(given);
    else if (operation.type === "data") this.#update(toPath(operation.path), operation.value, regard);
    else if (operation.type === "set") this.#assign(operation.set);
    else if (operation.type === "create") {
      const { root, theme = {}, sendDataModel } = operation;
      if (typeof root === "string") this.root.value = root;
      this.sendsDataModel ||= sendDataModel === true;
      let isValid = true;
      THEME.check(theme, ["theme"], (path, problem) => {
        isValid = false;
        this.complain(`/${path.join("/")}`, `${path.join(".")} ${problem}.`);
      });
      if (isValid && isObject(theme) && theme.primaryColor) this.primaryColor.value = String(theme.primaryColor);
    }
  }

  /** Takes on the components and data of another, made without the source `withdrawn`. What is equal is not redrawn. */
  become(other: Surface, withdrawn: string | undefined): void {
    for (const id of new Set([...this.#components.keys(), ...other.#components.keys()])) {
      const component = other.component(id);
      if (!jsonEqual(this.component(id)?.given, component?.given)) this.#slot(id).value = component;
    }
    this.root.value = other.root.value;
    this.primaryColor.value = other.primaryColor.value;
    this.lastSource.value = other.lastSource.value;
    this.sendsDataModel = other.sendsDataModel;
    this.#complaints.value = other.#complaints.value;
    this.data.set([], other.data.get([]));
    this.entries.restore(withdrawn);
  }

  complain(path: string, message: string): void {
    const known = this.#complaints.peek();
    if (known.length < 20 && !known.some((fault) => fault.message === message)) {
      this.#complaints.value = [...known, { code: "VALIDATION_FAILED", surfaceId: this.id, path, message }];
    }
  }

  /** Forgets the faults of earlier messages, since the agent is having another go. */
  forgive(): void {
    if (this.#complaints.peek().length) this.#complaints.value = [];
  }

  #slot(id: string): Signal<Component | undefined> {
    return cached(this.#components, id, () => signal(undefined));
  }

  #define(given: unknown): void {
    if (!isObject(given) || typeof given.id !== "string") {
      this.complain("/components", "Each component must be an object with an id.");
      return;
    }
    const slot = this.#slot(given.id);
    if (jsonEqual(slot.peek()?.given, given)) return;
    const catalog = this.#catalog();
    const checked = checkComponent(given, catalog);
    const spec = own(catalog, String(given.component));
    slot.value = { ...checked, references: checked.definition && spec ? referencesOf(checked.definition, spec) : [] };
  }

  #update(path: Path, value: unknown, regard: Regard): void {
    this.#write(path, value);
    this.entries.after(this.lastSource.peek(), path, regard);
  }

  #assign(set: readonly Assignment[]): void {
    try {
      this.data.set([], assign(this.data.get([]), set));
    } catch (error) {
      this.complain("/set", messageOf(error));
      return;
    }
    for (const { path, value } of set) {
      const keys = keysOf(path);
      // Taking an item out of a list moves those behind it, and what was typed in them.
      const shifts = value === undefined && Array.isArray(this.data.get(keys.slice(0, -1)));
      this.entries.after(this.lastSource.peek(), shifts ? keys.slice(0, -1) : keys, "overrule");
    }
  }

  #write(path: Path, value: unknown): void {
    try {
      this.data.set(path, value);
    } catch (error) {
      this.complain("/path", messageOf(error));
    }
  }
}
