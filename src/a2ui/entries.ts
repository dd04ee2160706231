import { type JsonObject, jsonEqual } from "../protocol/json.ts";
import type { DataModel, Path } from "./data-model.ts";

interface Entry {
  path: Path;
  value: unknown;
  /** The agent's value that it was typed over, until it has been sent with an action. */
  over: { value: unknown } | undefined;
  /** The source whose write has replaced it. It returns if that is taken back. */
  overruledBy?: string | undefined;
}

/** How a write of the agent's treats what the person entered there. */
export type Regard =
  /** It repeats what the agent said before the person began. */
  | "keep"
  /** It sends a whole surface again, and means only what it has changed. */
  | "keep-unchanged"
  | "overrule";

const overlap = (a: Path, b: Path) => a.every((key, depth) => depth >= b.length || key === b[depth]);

/** What the person has entered in a surface's data. */
export class Entries {
  readonly #data: DataModel;
  readonly #write: (path: Path, value: unknown) => void;
  readonly #bound = new Map<string, Entry>();
  /** By component, for inputs that are bound to nothing. */
  readonly #unbound = new Map<string, unknown>();
  /** A place that has held a password stays secret, whatever its input is changed into. */
  readonly #secret = new Set<string>();

  constructor(data: DataModel, write: (path: Path, value: unknown) => void) {
    this.#data = data;
    this.#write = write;
  }

  /** Takes a value for a path of the data, or for the input with this name. */
  enter(place: Path | string, value: unknown, isSecret = false): void {
    const name = typeof place === "string" ? place : `/${place.join("/")}`;
    if (isSecret) this.#secret.add(name);
    if (typeof place === "string") return void this.#unbound.set(name, value);
    const earlier = this.#bound.get(name);
    const over = earlier && !earlier.overruledBy ? earlier.over : undefined;
    this.#bound.set(name, { path: place, value, over: over ?? { value: this.#data.get(place) } });
    this.#write(place, value);
  }

  /** Once a form is sent, the agent may empty it by drawing it again. */
  sent(): void {
    for (const entry of this.#bound.values()) entry.over = undefined;
  }

  /** Follows a write by `source` at `path`. */
  after(source: string, path: Path, regard: Regard): void {
    for (const entry of this.#bound.values()) {
      if (entry.overruledBy || !overlap(path, entry.path)) continue;
      const isUnchanged = () => entry.over && jsonEqual(entry.over.value, this.#data.get(entry.path));
      if (regard === "keep" || (regard === "keep-unchanged" && isUnchanged())) this.#write(entry.path, entry.value);
      else entry.overruledBy = source;
    }
  }

  /** Writes them again over data that has been rebuilt without the source `withdrawn`. */
  restore(withdrawn: string | undefined): void {
    for (const entry of this.#bound.values()) {
      if (entry.overruledBy === withdrawn) entry.overruledBy = undefined;
      if (!entry.overruledBy) this.#write(entry.path, entry.value);
    }
  }

  /** What a model may know of them. */
  get open(): JsonObject | undefined {
    const bound = [...this.#bound].flatMap(([name, entry]) =>
      entry.overruledBy ? [] : [[name, entry.value] as const],
    );
    const open = [...bound, ...this.#unbound].filter(([name]) => !this.#secret.has(name));
    return open.length ? Object.fromEntries(open) : undefined;
  }
}
