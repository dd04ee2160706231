import { effect, type Signal } from "@preact/signals-core";
import { listen } from "./listen.ts";
import type { Behaviour } from "./nodes.ts";

type Cleanup = (() => void) | undefined;

/** A control's value: its text, or for a box whether it is ticked. `get` reads signals. */
export interface Binding {
  get(): string | boolean;
  set(value: string | boolean): void;
  /** The person has been there. */
  touch?(): void;
}

/** What a behaviour is for. An adapter with no DOM does that its own way, and passes over a behaviour that has none. */
export interface Purpose {
  /** It runs for as long as the element is shown. */
  shown?(): Cleanup;
  binding?: Binding;
  /** The element scrolls, and stays at its end while this is true. */
  following?: Signal<boolean>;
  /** The element speaks to a screen reader. */
  announce?(say: (text: string) => void): Cleanup;
}

export function purposeful<E extends Element, P extends object = Purpose>(
  behaviour: Behaviour<E>,
  purpose: P,
): Behaviour<E> {
  return Object.assign(behaviour, { purpose });
}

/** A behaviour that can do without its element. */
export function whileShown(run: (element?: HTMLElement) => Cleanup): Behaviour {
  return purposeful((element) => run(element), { shown: run });
}

/** Ties a control to a value. It stays uncontrolled, so typing draws nothing and the caret never jumps. */
export function bind(binding: Binding, first?: Behaviour<HTMLInputElement>): Behaviour<HTMLInputElement> {
  const attach = (input: HTMLInputElement) => {
    const property = /checkbox|radio/.test(input.type) ? "checked" : "value";
    const touch = () => binding.touch?.();
    const stops = [
      first?.(input),
      listen({ input: () => binding.set(input[property]), change: touch, blur: touch })(input),
      effect(() => {
        const value = binding.get();
        if (input[property] !== value) Object.assign(input, { [property]: value });
      }),
    ];
    return () => stops.map((stop) => stop?.());
  };
  return purposeful(attach, { binding });
}
