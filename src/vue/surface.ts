import { signal } from "@preact/signals-core";
import { computed, type DefineSetupFnComponent, defineComponent, watchEffect } from "vue";
import { pageSurfaceView, type SurfaceOptions } from "../chat/page-surface.tsx";
import { useClientModel } from "./provider.ts";
import { render } from "./render.ts";

/** Shows the A2UI surface with this `id` here instead of in the chat, and tells the model that the place exists. */
export const A2UISurface: DefineSetupFnComponent<SurfaceOptions> = /* @__PURE__ */ defineComponent(
  (props: SurfaceOptions) => {
    const client = useClientModel();
    const settings = signal({ ...props });
    watchEffect(() => {
      settings.value = { ...props };
    });
    const view = computed(() => pageSurfaceView(client.value, () => settings.value));
    return () => render(view.value);
  },
  { name: "A2UISurface", props: ["id", "description", "agentId", "threadId", "labels"] },
);
