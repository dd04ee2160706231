import { afterNextRender, DestroyRef, ElementRef, effect, inject, NgZone, untracked } from "@angular/core";
import { type Signal, signal } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import { renderInto } from "../dom/render.ts";
import type { ViewNode } from "../view/nodes.ts";
import { injectMount } from "./outlets.ts";
import { injectClientModel } from "./provider.ts";

/** Draws a view into the current component's element, in the browser, and keeps its settings current. */
export function hostView<Settings>(
  read: () => Settings,
  view: (client: ClientModel, settings: () => Settings) => ViewNode,
): void {
  const { nativeElement } = inject<ElementRef<HTMLElement>>(ElementRef);
  const [client, mount, zone, destroyRef] = [injectClientModel(), injectMount(), inject(NgZone), inject(DestroyRef)];
  let settings: Signal<Settings> | undefined;
  effect(() => {
    const value = read();
    zone.runOutsideAngular(() => untracked(() => settings && Object.assign(settings, { value })));
  });
  // Render hooks run outside the zone, and so does everything that the view starts from here.
  afterNextRender(() => {
    const current = signal(read());
    settings = current;
    destroyRef.onDestroy(
      renderInto(
        nativeElement,
        view(client, () => current.value),
        mount,
      ),
    );
  });
}
