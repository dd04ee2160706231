import { batch, signal } from "@preact/signals-core";
import type { Change } from "../client/edits/change.ts";
import { cached } from "../protocol/cached.ts";
import { jsonEqual } from "../protocol/json.ts";
import type { Catalog } from "./catalog.ts";
import { toPath } from "./data-model.ts";
import type { Operation } from "./messages.ts";
import { normalise } from "./normalise.ts";
import { Surface } from "./surface.ts";
import { LIMITS, type Limits } from "./tree.ts";

/** The messages from one place: a call, its result or an activity. */
interface Source {
  readonly order: number;
  messages: readonly unknown[];
  readonly touched: Set<string>;
  /** The surfaces that it has created, for the first time or again. */
  readonly created: Set<string>;
  readonly unreadable: Set<number>;
}

interface Placed {
  readonly surface: Surface;
  /** The source that made it. */
  readonly home: string;
  /** Its name among a thread's UIs, which is that of its home unless that made another first. */
  readonly key: string;
}

/** An edit as a message. It is a class, so that no JSON can pass for one. */
export class EditMessage {
  readonly operations: Operation[];

  constructor(surfaceId: string, { set, components }: Change) {
    this.operations = [
      { type: "set", surfaceId, set },
      { type: "components", surfaceId, components },
    ];
  }
}

/** Applies A2UI messages to surfaces. It touches no DOM. */
export class Processor {
  readonly surfaces = signal<ReadonlyMap<string, Placed>>(new Map());
  readonly #sources = new Map<string, Source>();
  readonly #catalog: () => Catalog;
  readonly #limits: Limits;
  /** The order of the last source that has had something to say. */
  #furthest = 0;

  constructor(catalog: () => Catalog, limits?: Partial<Limits>) {
    this.#catalog = catalog;
    this.#limits = { ...LIMITS, ...limits };
  }

  /**
   * Takes all of a source's messages so far. Those that it has had are skipped, up to the first that differs.
   * Sources count in the order in which they are first named.
   */
  feed(key: string, messages: readonly unknown[]): void {
    const source = this.#source(key);
    const before = source.messages;
    let index = 0;
    while (index < messages.length && jsonEqual(before[index], messages[index])) index++;
    source.messages = messages;
    if (index === messages.length) return;

    batch(() => {
      for (; index < messages.length; index++) {
        const message = messages[index];
        const operations = message instanceof EditMessage ? message.operations : normalise(message);
        source.unreadable[operations ? "delete" : "add"](index);
        for (const operation of operations ?? []) this.#apply(key, source, operation, index < before.length);
      }
      if (!before.length && source.order < this.#furthest) this.#rebuild();
    });
    this.#furthest = Math.max(this.#furthest, source.order);
  }

  /** Makes the surfaces what they would be if a source had said nothing. */
  withdraw(key: string): void {
    const source = this.#source(key);
    if (!source.messages.length) return;
    source.messages = [];
    for (const set of [source.touched, source.created, source.unreadable]) set.clear();
    batch(() => this.#rebuild(key));
  }

  hasUnreadable(key: string): boolean {
    return Boolean(this.#sources.get(key)?.unreadable.size);
  }

  /** The key of the surface that a source has made, or else of the first that it has changed. */
  drawnOn(key: string): string | undefined {
    const keys = this.#touchedBy(key).map((placed) => placed.key);
    return keys.includes(key) ? key : keys[0];
  }

  /** What is wrong with a source's messages and the surfaces that they wrote to, worded for the model. */
  problemOf(key: string): string | undefined {
    const { messages = [], unreadable = [] } = this.#sources.get(key) ?? {};
    if (!messages.length) return "Give a surfaceId and a list of components.";
    const problems = [
      ...[...unreadable].slice(0, 3).map((index) => `Message ${index + 1} is not an A2UI message with a surfaceId.`),
      ...this.#touchedBy(key).flatMap(({ surface }) => surface.faults.peek().map(({ message }) => message)),
    ];
    return problems.join(" ") || undefined;
  }

  #source(key: string): Source {
    return cached(this.#sources, key, () => ({
      order: this.#sources.size,
      messages: [],
      touched: new Set<string>(),
      created: new Set<string>(),
      unreadable: new Set<number>(),
    }));
  }

  #touchedBy(key: string): Placed[] {
    return [...(this.#sources.get(key)?.touched ?? [])].flatMap((id) => this.surfaces.peek().get(id) ?? []);
  }

  /** Replays every source out of sight, and changes the living surfaces only where they differ from the outcome. */
  #rebuild(withdrawn?: string): void {
    const replay = new Processor(this.#catalog, this.#limits);
    for (const [key, { messages }] of this.#sources) replay.feed(key, messages);
    const placed = [...replay.surfaces.peek()].map(([id, replayed]): [string, Placed] => {
      const living = this.surfaces.peek().get(id)?.surface;
      living?.become(replayed.surface, withdrawn);
      return [id, { ...replayed, surface: living ?? replayed.surface }];
    });
    this.surfaces.value = new Map(placed);
  }

  #apply(key: string, source: Source, operation: Operation, restated: boolean): void {
    const { surfaceId, type } = operation;
    let placed = this.surfaces.peek().get(surfaceId);
    if (type === "delete") {
      this.surfaces.value = new Map([...this.surfaces.peek()].filter(([id]) => id !== surfaceId));
      return;
    }
    // 0.8 sends components before it begins a surface, and cumulative snapshots create one again and again.
    if (!placed) {
      const isFirst = !this.#touchedBy(key).some(({ home }) => home === key);
      const surface = new Surface(surfaceId, this.#catalog, this.#limits);
      placed = { surface, home: key, key: isFirst ? key : `${key}\n${surfaceId}` };
      this.surfaces.value = new Map(this.surfaces.peek()).set(surfaceId, placed);
    }
    if (!source.touched.has(surfaceId)) placed.surface.forgive();
    placed.surface.lastSource.value = key;
    source.touched.add(surfaceId);
    if (type === "create") source.created.add(surfaceId);

    const isWhole = type === "data" && !toPath(operation.path).length;
    // A surface's first data may arrive after the person has begun to type.
    if (restated || (isWhole && placed.home === key)) placed.surface.apply(operation, "keep");
    else placed.surface.apply(operation, isWhole && source.created.has(surfaceId) ? "keep-unchanged" : "overrule");
  }
}
