import { computed } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import type { A2UIOptions, Mode, ModeSetup, Stage } from "../client/mode.ts";
import { remembering } from "../client/readable.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { cached } from "../protocol/cached.ts";
import { isObject } from "../protocol/json.ts";
import { createLenientSchema } from "../protocol/schema.ts";
import type { ToolCall } from "../protocol/types.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import { BASIC, EXTENDED } from "./catalog.ts";
import { specOf } from "./custom.tsx";
import type { Kit } from "./draw.tsx";
import { surfaceEditor } from "./editor.ts";
import { TOOL_NAME } from "./messages.ts";
import { messagesInResult } from "./normalise.ts";
import { Processor } from "./processor.ts";
import { describeTool } from "./prompt.ts";
import type { Surface } from "./surface.ts";
import { type Setting, surfaceView } from "./surface-view.tsx";
import { keyOfActivity, ThreadSurfaces } from "./thread-surfaces.ts";

/** Draws the surfaces that `pick` chooses, each once, or else what `otherwise` gives. */
function surfacesView(
  setting: Setting,
  pick: (surface: Surface, home: string) => boolean,
  otherwise: () => ViewNode,
  onShow: () => (() => void) | undefined,
): ViewNode {
  const use = whileShown(onShow);
  const { surfaces } = setting;
  const views = new WeakMap<Surface, ViewNode>();
  function Surfaces(): ViewNode {
    const shown = [...surfaces.processor.surfaces.value.values()].filter(({ surface, home }) => pick(surface, home));
    const nodes = shown.map(({ surface, key }) =>
      cached(views, surface, () =>
        surfaceView(setting, surface, key, () => surfaces.isStreaming(surface.lastSource.value)),
      ),
    );
    return (
      <div class="vt-a2" use={use}>
        {[nodes, !nodes.length && otherwise()]}
      </div>
    );
  }
  return <Surfaces />;
}

/** A2UI: the agent composes a tree from a catalog of components. */
export function install(client: ClientModel, { isOn, info }: ModeSetup): Mode {
  const { connection, definitions } = client;
  const options = (): A2UIOptions => (typeof connection.options.a2ui === "object" ? connection.options.a2ui : {});
  const toolName = options().toolName ?? (typeof info.a2uiToolName === "string" ? info.a2uiToolName : TOOL_NAME);
  const kit = remembering(
    () => connection.options,
    ({ renderActivityMessages = [] }): Kit => {
      const components = [
        ...renderActivityMessages.flatMap((renderer) => renderer.components ?? []),
        ...(options().components ?? []),
      ];
      const specs = Object.fromEntries(components.map((component) => [component.name, specOf(component)]));
      return {
        catalog: { ...(connection.platform || options().catalog === "basic" ? BASIC : EXTENDED), ...specs },
        custom: new Map(components.map((component) => [component.name, component])),
      };
    },
  );

  const threads = new WeakMap<ThreadModel, ThreadSurfaces>();
  function surfacesOf(thread: ThreadModel): ThreadSurfaces {
    return cached(
      threads,
      thread,
      () => new ThreadSurfaces(thread, new Processor(() => kit().catalog, options().limits), toolName),
    );
  }
  const settingOf = (stage: Stage): Setting => ({
    thread: stage.thread,
    label: stage.label,
    connection,
    kit,
    surfaces: surfacesOf(stage.thread),
  });

  /** The surfaces that a source made, unless the page has a place for them. */
  function drawSource(stage: Stage, key: string, finished: () => ViewNode): ViewNode {
    const setting = settingOf(stage);
    const { surfaces } = setting;
    const streaming = computed(() => surfaces.isStreaming(key));
    const otherwise = () =>
      streaming.value ? <div class="vt-a2-building">{stage.label("building")}</div> : finished();
    return surfacesView(
      setting,
      ({ id }, home) => home === key && !surfaces.placed.value.includes(id),
      otherwise,
      surfaces.start,
    );
  }

  definitions.tools.add({
    name: toolName,
    display: true,
    available: isOn,
    get description() {
      return describeTool(toolName, kit().catalog).description;
    },
    // The catalog is the judge, and it forgives more than this schema would.
    parameters: createLenientSchema(describeTool(toolName, {}).parameters),
  });

  const drawsCall = (call: ToolCall | undefined, result: unknown) =>
    call?.function.name === toolName || messagesInResult(result).length > 0;

  return {
    editor: surfaceEditor(toolName, surfacesOf),
    drawsCall,
    drawCall: (stage) => drawSource(stage, stage.key, () => stage.fallback),

    drawActivity(stage) {
      const { replica } = stage.thread;
      const key = keyOfActivity(stage.messageId);
      const failure = () => {
        const { content } = replica.watch("message", stage.messageId).transcript.get(stage.messageId) ?? {};
        const gaveNothing = isObject(content) && typeof content.status === "string";
        return (
          (gaveNothing || surfacesOf(stage.thread).processor.hasUnreadable(key)) && (
            <div class="vt-a2-broken">{stage.label("renderFailed")}</div>
          )
        );
      };
      const view = drawSource(stage, key, failure);
      const shownByCall = computed(() => {
        const { transcript } = replica.watch("call", key);
        const ref = transcript.findCall(key);
        return ref && drawsCall(transcript.call(ref), transcript.result(ref)?.content);
      });
      const Activity = () => !shownByCall.value && view;
      return <Activity />;
    },

    drawSurface(stage, id, description) {
      const setting = settingOf(stage);
      const { placed, start } = setting.surfaces;
      const place = () => {
        placed.value = [...placed.peek(), id];
        const forget = stage.thread.context.add(() => ({
          description: `The page has a place for the A2UI surface "${id}". Call ${toolName} with that surfaceId to draw there.`,
          value: description() ?? "",
        }));
        start();
        return () => {
          placed.value = placed.peek().toSpliced(placed.peek().indexOf(id), 1);
          forget();
        };
      };
      return surfacesView(
        setting,
        (surface) => surface.id === id,
        () => null,
        place,
      );
    },
  };
}
