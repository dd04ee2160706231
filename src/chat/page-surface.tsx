import { computed } from "@preact/signals-core";
import type { ClientModel, ThreadIds } from "../client/client.ts";
import { h } from "../view/jsx.ts";
import { filled, LABELS, type Label, type Labels } from "../view/labels.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import { Modes } from "./modes.ts";

export interface SurfaceOptions extends ThreadIds {
  /** The `surfaceId` that the model draws to. */
  id: string;
  /** Tells the model what the place is for. */
  description?: string | undefined;
  labels?: Partial<Labels> | undefined;
}

/** A place in the page for one A2UI surface, as a node for an adapter to draw. `settings` may read signals. */
export function pageSurfaceView(client: ClientModel, settings: () => SurfaceOptions): ViewNode {
  const modes = Modes.of(client);
  const thread = computed(() => client.model(settings()));
  const id = computed(() => settings().id);
  const load = computed((): Behaviour => {
    const current = thread.value;
    return whileShown(() => {
      modes.require("a2ui");
      // A thread is loaded, and kept up to date, for as long as something subscribes to it.
      return current.status.subscribe(() => {});
    });
  });
  const surface = computed(() => {
    const label: Label = (name, values) => filled(settings().labels?.[name] ?? LABELS[name], values);
    const stage = { thread: thread.value, label };
    return modes.named("a2ui")?.drawSurface?.(stage, id.value, () => settings().description);
  });
  const PageSurface = () => (
    <div class="vt-root vt-page-surface" use={load.value}>
      {surface.value}
    </div>
  );
  return <PageSurface />;
}
