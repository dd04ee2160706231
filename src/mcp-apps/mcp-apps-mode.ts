import type { ClientModel } from "../client/client.ts";
import type { Connection } from "../client/connection.ts";
import type { Showing } from "../client/edits/editor.ts";
import { Gallery } from "../client/edits/gallery.ts";
import type { Mode, ModeSetup, Stage } from "../client/mode.ts";
import { openLink } from "../client/open-link.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { cachedLoad } from "../protocol/cached.ts";
import { isObject } from "../protocol/json.ts";
import type { ToolCall } from "../protocol/types.ts";
import type { ViewNode } from "../view/nodes.ts";
import { AppModel, type AppSource } from "./app-model.ts";
import { serverOf } from "./app-server.ts";
import { appEditor } from "./editor.ts";
import { activityProgress, callProgress, contentOf, type Progress } from "./progress.ts";
import { type AppResource, readResource } from "./resource.ts";
import { activityView, appView } from "./views.tsx";
import { Voice } from "./voice.ts";
import { APP_METADATA, type AppRef, callIdOf } from "./wire.ts";

function isAppRef(value: unknown): value is AppRef {
  return isObject(value) && typeof value.resourceUri === "string" && typeof value.serverHash === "string";
}

/** A second origin if there is one, which apps then keep. Otherwise theirs is opaque. */
function placementOf(connection: Connection, { info, frameUrl }: ModeSetup): AppSource["placement"] {
  const { mcpApps } = connection.options;
  const { mcpAppsSandboxOrigin: origin } = info;
  if (typeof mcpApps === "object" && mcpApps.sandboxProxyUrl) return { url: mcpApps.sandboxProxyUrl, keepOrigin: true };
  if (typeof origin !== "string") return { url: frameUrl };
  const { pathname } = new URL(connection.urlOf("/frame"), globalThis.document?.baseURI);
  return { url: new URL(pathname, origin).href, keepOrigin: true };
}

/** The call that an activity of our runtime's belongs to. The reader is subscribed to it. */
function callOf({ replica }: ThreadModel, activityId: string): ToolCall | undefined {
  const callId = callIdOf(activityId);
  const ref = callId !== undefined && replica.watch("call", callId).transcript.findCall(callId);
  return ref ? replica.fold.transcript.call(ref) : undefined;
}

export function install({ connection }: ClientModel, setup: ModeSetup): Mode {
  const resources = new Map<string, Promise<AppResource>>();
  const seen = new Map<string, AppRef>();

  /** An agent's snapshot may strip a call's metadata. A call that was seen with it keeps its app. */
  function appOf(call: ToolCall | undefined): AppRef | undefined {
    if (!call) return undefined;
    const key = `${call.id}\n${call.function.name}`;
    const stated = call.metadata?.[APP_METADATA];
    if (isAppRef(stated)) seen.set(key, stated);
    return seen.get(key);
  }

  /** `key` is the name of the call or the activity that shows the app. */
  function draw(stage: Stage, ref: AppRef, shown: { key: string; title: string; progress(): Progress }): ViewNode {
    const { thread } = stage;
    const { key, title, progress } = shown;
    const ask = serverOf(connection, thread, ref);
    const address = JSON.stringify([thread.agentId, ref.serverHash, ref.serverId, ref.resourceUri]);
    const load = () => cachedLoad(resources, address, () => readResource(ask, ref.resourceUri));
    const voice = new Voice(thread, `${title} (${key})`, thread.replica.witnessed.has(key));
    const show = (showing: Showing) => Gallery.of(thread).show(key, showing);
    const placement = placementOf(connection, setup);
    return appView(
      stage,
      new AppModel({
        title,
        placement,
        voice,
        ask,
        show,
        load,
        progress,
        openLink: (href) => openLink(connection, href),
        report: connection.report,
      }),
    );
  }

  return {
    editor: appEditor(connection, appOf),
    drawsCall: (call) => appOf(call) !== undefined,

    drawCall(stage) {
      const call = stage.thread.replica.fold.transcript.call(stage.ref);
      const ref = appOf(call);
      if (!call || !ref) return stage.fallback;
      return draw(stage, ref, { key: stage.key, title: call.function.name, progress: () => callProgress(stage) });
    },

    drawActivity(stage) {
      const { thread, messageId: id } = stage;
      let node: ViewNode;
      return activityView(stage, () => {
        const ref = contentOf(thread, id);
        if (appOf(callOf(thread, id)) || !isAppRef(ref)) return null;
        const title = ref.serverId ?? stage.label("generatedUi");
        node ??= draw(stage, ref, { key: id, title, progress: () => activityProgress(thread, id) });
        return node;
      });
    },
  };
}
