import { type ReactNode, useMemo } from "react";
import { pageSurfaceView, type SurfaceOptions } from "../chat/page-surface.tsx";
import { useClientModel } from "./provider.ts";
import { render } from "./render.ts";
import { useLatest } from "./signals.ts";

/** Shows the A2UI surface with this `id` here instead of in the chat, and tells the model that the place exists. */
export function A2UISurface(props: SurfaceOptions): ReactNode {
  const client = useClientModel();
  const settings = useLatest(props);
  return useMemo(() => render(pageSurfaceView(client, () => settings.value)), [client, settings]);
}
