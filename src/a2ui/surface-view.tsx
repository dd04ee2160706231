import { computed, effect } from "@preact/signals-core";
import type { Connection } from "../client/connection.ts";
import { Gallery } from "../client/edits/gallery.ts";
import type { Stage } from "../client/mode.ts";
import { openLink } from "../client/open-link.ts";
import { linkUrl } from "../markdown/url-policy.ts";
import { messageOf, VitrineError } from "../protocol/errors.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import { type Kit, painter } from "./draw.tsx";
import type { Environment } from "./instance.ts";
import { describeAction, type UserAction } from "./messages.ts";
import type { Surface } from "./surface.ts";
import type { ThreadSurfaces } from "./thread-surfaces.ts";

export interface Setting extends Stage {
  connection: Connection;
  surfaces: ThreadSurfaces;
  kit(): Kit;
}

/** As a message, so that any agent hears of it and it is stored; and as AG-UI's A2UI middleware expects it. */
function send({ thread, surfaces }: Setting, userAction: UserAction, label: string): void {
  const shared = [...surfaces.processor.surfaces.peek().values()].filter(({ surface }) => surface.sendsDataModel);
  const models = Object.fromEntries(shared.map(({ surface }) => [surface.id, surface.data.get([])]));
  void thread.act(describeAction(userAction), label, {
    a2uiAction: { userAction },
    ...(shared.length && { a2uiClientDataModel: { version: "v0.9", surfaces: models } }),
  });
}

/** One surface. While `isStreaming`, what it lacks may yet come, and is no fault. */
export function surfaceView(setting: Setting, surface: Surface, key: string, isStreaming: () => boolean): ViewNode {
  const { connection, thread, label, kit } = setting;
  const { root, drawChildren } = painter(kit);
  const streaming = computed(isStreaming);
  let thrown: { fault: string; source: string } | undefined;
  const environment: Environment = {
    surface,
    label,
    drawChildren,
    isStreaming: () => streaming.value,
    allowOrigins: () => connection.options.allowOrigins ?? [],
    send: (action, label) => send(setting, action, label),
    openUrl(address) {
      const href = linkUrl(address);
      if (href) openLink(connection, href);
      else surface.complain("/openUrl", "openUrl takes an http, https, mailto or tel address.");
    },
    renderFailed(name, cause) {
      const fault = `The A2UI component "${name}" threw: ${messageOf(cause)}`;
      thrown = { fault, source: surface.lastSource.peek() };
      connection.report(new VitrineError("render_failed", fault, { cause }));
    },
  };
  const refusal = computed(() => surface.tree.value.refusal);
  const tree = computed(() => root(environment, surface.root.value));
  const fault = computed(() => refusal.value ?? (streaming.value ? undefined : surface.faults.value[0]?.message));

  const reportFaults = whileShown((element) => {
    const forget = Gallery.of(thread).show(key, {
      element,
      faults: () => [
        ...(fault.peek() ? surface.faults.peek().map(({ message }) => message) : []),
        ...(thrown?.source === surface.lastSource.peek() ? [thrown.fault] : []),
      ],
    });
    const stop = effect(() => void (fault.value && connection.report(new VitrineError("invalid_ui", fault.value))));
    return () => {
      stop();
      forget();
    };
  });
  const Note = () =>
    fault.value && (
      <div class="vt-a2-broken" role="status">
        {`${label("uiFaulty")} ${fault.value}`}
      </div>
    );
  function View(): ViewNode {
    const color = surface.primaryColor.value;
    const style = color && {
      "--vt-primary": color,
      "--vt-on-primary": `oklch(from ${color} clamp(0, (0.68 - l) * 1000, 1) 0 0)`,
    };
    return (
      <div class="vt-a2-surface" data-surface={surface.id} style={style} use={reportFaults}>
        {!refusal.value && tree.value}
        <Note />
      </div>
    );
  }
  return <View key={surface.id} />;
}
