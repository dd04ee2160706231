import type { Behaviour } from "./nodes.ts";

type Listeners<E> = { [Type in keyof HTMLElementEventMap]?: (event: HTMLElementEventMap[Type], element: E) => void };

/** A behaviour that listens to an element's events. `start` runs first, when the element appears. */
export function listen<E extends HTMLElement = HTMLElement>(
  listeners: Listeners<E>,
  start?: (element: E) => void,
): Behaviour<E> {
  return (element) => {
    const stop = new AbortController();
    start?.(element);
    for (const [type, listener] of Object.entries(listeners))
      element.addEventListener(type, (event) => listener(event as never, element), { signal: stop.signal });
    return () => stop.abort();
  };
}
