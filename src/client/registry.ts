import { type Signal, signal, untracked } from "@preact/signals-core";
import { cached } from "../protocol/cached.ts";

/** A definition, or a function that gives its latest form. The function may read signals. */
export type Live<T> = T | (() => T);

/** One registration. Its identity lasts while its definition changes. */
export type Entry<T> = () => T;

/** Things that parts of an app add and take away. Reading it subscribes the reader. */
export class Registry<T extends { readonly agentId?: string | undefined }> {
  readonly #groups = new Map<string, Signal<Entry<T>[]>>();
  readonly #nameOf: (definition: T) => string;

  /** Definitions with one name hide each other: the latest counts, until it is removed. */
  constructor(nameOf: (definition: T) => string = () => "") {
    this.#nameOf = nameOf;
  }

  /** Returns a function that removes it. Its name is read once. One that `yields` is hidden by any other of that name. */
  add(definition: Live<T>, yields = false): () => void {
    const entry: Entry<T> = () => (typeof definition === "function" ? definition() : definition);
    const group = this.#group(this.#nameOf(untracked(entry)));
    group.value = yields ? [entry, ...group.peek()] : [...group.peek(), entry];
    return () => {
      group.value = group.peek().filter((other) => other !== entry);
    };
  }

  /** The registrations under a name that apply to an agent, oldest first. */
  all(agentId: string, name = ""): Entry<T>[] {
    return this.#group(name).value.filter((entry) => (entry().agentId ?? agentId) === agentId);
  }

  find(agentId: string, name: string): Entry<T> | undefined {
    return this.all(agentId, name).at(-1);
  }

  /** The definition that counts under each name. */
  current(agentId: string): T[] {
    return [...this.#groups.keys()].flatMap((name) => this.find(agentId, name)?.() ?? []);
  }

  #group(name: string) {
    return cached(this.#groups, name, () => signal<Entry<T>[]>([]));
  }
}
