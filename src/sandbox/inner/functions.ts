import { type Declaration, type Outline, outline } from "./declarations.ts";
import type { Scripts } from "./scripts.ts";

type Callable = (...args: unknown[]) => unknown;

const SOURCE = "jsFunctions";
const FOLLOW = "__vitrineFollow";

const followed = new Map<string, { latest: Callable; standIn: Callable }>();

/** A stand-in that always calls a function's latest version, so that an edit reaches the listeners and timers that hold it. */
function follow(name: string, latest: unknown): unknown {
  if (typeof latest !== "function") return latest;
  const entry = followed.get(name) ?? { latest: latest as Callable, standIn };
  function standIn(this: unknown, ...args: unknown[]): unknown {
    return new.target ? Reflect.construct(entry.latest, args, new.target) : entry.latest.apply(this, args);
  }
  followed.set(name, Object.assign(entry, { latest }));
  return Object.defineProperties(entry.standIn, { name: { value: name }, length: { value: latest.length } });
}

const following = (name: string, value: string) => `${FOLLOW}("${name}",${value})`;

/** The same script on the same lines, with every name assignable and every function followed. */
function redefinable(code: string, { declarations, constants }: Outline): string {
  const functions = declarations.filter(({ isFunction }) => isFunction);
  const splices = [
    ...constants.map((start) => ({ start, end: start + "const".length, text: "let" })),
    ...functions.flatMap(({ keyword, name, value, start, end }) =>
      keyword === "function" ? [] : { start, end, text: following(name, value) },
    ),
  ].sort((a, b) => a.start - b.start);
  const hoisted = functions.map(({ keyword, name }) =>
    keyword === "function" ? `${name}=${following(name, name)};` : "",
  );
  const parts = splices.map(({ start, text }, i) => code.slice(splices[i - 1]?.end ?? 0, start) + text);
  return [...hoisted, ...parts, code.slice(splices.at(-1)?.end ?? 0)].join("");
}

const byName = ({ declarations }: Outline) =>
  new Map(declarations.map((declaration) => [declaration.name, declaration]));

/** A UI's `jsFunctions`. An edit redefines the names that it changes, and the others keep their state. */
export class Functions {
  readonly done: unknown;
  readonly #scripts: Scripts;
  readonly #isGlobal: boolean;
  readonly #declared: Set<string>;
  #code: string;
  #outline: Outline;

  constructor(scripts: Scripts, code: string) {
    Object.assign(window, { [FOLLOW]: follow });
    this.#scripts = scripts;
    this.#code = code;
    this.#outline = outline(code);
    this.#declared = new Set(byName(this.#outline).keys());
    const { done, isGlobal } = scripts.run(redefinable(code, this.#outline), SOURCE);
    this.done = done;
    this.#isGlobal = isGlobal;
  }

  /**
   * Does `first` and then redefines, or does neither: if the code is `malformed`, or if the change is to code that has
   * run and cannot be taken back, which makes this frame `stale`.
   */
  redefine(code: string, first: () => void): "done" | "malformed" | "stale" {
    const isChanged = code !== this.#code;
    if (isChanged && !this.#scripts.parses(code, SOURCE)) return "malformed";
    const next = isChanged ? outline(code) : this.#outline;
    if (isChanged && (!this.#isGlobal || next.rest !== this.#outline.rest)) return "stale";
    first();
    const [before, after] = [byName(this.#outline), byName(next)];
    [this.#code, this.#outline] = [code, next];

    for (const name of before.keys()) if (!after.has(name)) this.#scripts.add(`${name}=undefined`, SOURCE);
    const changed = [...after.values()].filter(({ name, value }) => before.get(name)?.value !== value);
    for (const declaration of changed) this.#declare(declaration);
    const hoisting = ({ keyword }: Declaration) => Number(keyword !== "function");
    for (const { name, value, start, isFunction } of changed.sort((a, b) => hoisting(a) - hoisting(b))) {
      const lines = code.slice(0, start).replace(/[^\n]+/g, "");
      this.#scripts.add(`${lines}${name}=${isFunction ? following(name, value) : value}`, SOURCE);
    }
    return "done";
  }

  #declare({ name, keyword }: Declaration): void {
    if (this.#declared.has(name)) return;
    this.#declared.add(name);
    this.#scripts.add(`${keyword === "function" || keyword === "var" ? "var" : "let"} ${name}`, SOURCE);
  }
}
