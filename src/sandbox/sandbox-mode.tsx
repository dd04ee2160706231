import { computed } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import { Gallery } from "../client/edits/gallery.ts";
import type { CallStage, Mode, ModeSetup, SandboxLibrary, SandboxOptions, Stage } from "../client/mode.ts";
import { isSource } from "../frame/policy.ts";
import { cachedLoad } from "../protocol/cached.ts";
import { coded } from "../protocol/errors.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { activityIdOf, sizeOf, TOOL_NAME } from "./content.ts";
import { sourceEditor } from "./editor.ts";
import { type SandboxHost, SandboxModel, type Source } from "./sandbox-model.ts";
import { sandboxView } from "./sandbox-view.tsx";
import { activitySource, callSource } from "./sources.ts";
import { describe, parametersFor } from "./tool.ts";

async function fetchLibrary({ name, url }: { name: string; url: string }): Promise<string> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return await response.text();
  } catch (error) {
    throw coded(error, "connection_failed", `The library "${name}" did not load from ${url}.`);
  }
}

function drawCall(host: SandboxHost, stage: CallStage): ViewNode {
  const { thread, ref } = stage;
  const model = new SandboxModel(host, stage, callSource(thread, ref));
  const frame = sandboxView(model);
  const shown = computed(() => {
    // Other servers send an activity for the call, and that is then the one that shows.
    const activityId = activityIdOf(ref.callId);
    if (thread.replica.watch("message", activityId).transcript.get(activityId)) return null;
    const progress = model.progress.value;
    if (progress === "streaming") return frame;
    const isEmpty = progress === "cut" ? !model.content.value.html : !sizeOf({ ...model.content.value, css: "" });
    return isEmpty ? stage.fallback : frame;
  });
  const Call = () => shown.value;
  return <Call />;
}

function drawActivity(host: SandboxHost, stage: Stage, source: Source): ViewNode {
  const frame = sandboxView(new SandboxModel(host, stage, source));
  const hasFailed = computed(() => Gallery.of(stage.thread).ledger.value.failed.has(source.key));
  const Activity = () => !hasFailed.value && frame;
  return <Activity />;
}

/** Open Generative UI: the model writes HTML, CSS and script, which show in a frame as they stream. */
export function install({ connection, definitions }: ClientModel, { isOn, frameUrl }: ModeSetup): Mode {
  const options = (): SandboxOptions => {
    const given = connection.options.openGenerativeUI;
    return typeof given === "object" ? given : {};
  };
  const fetched = new Map<string, Promise<string>>();
  const sourceOf = (library: SandboxLibrary) =>
    "source" in library ? library.source : cachedLoad(fetched, library.url, () => fetchLibrary(library));
  const host: SandboxHost = {
    connection,
    frameUrl,
    options,
    libraries: () => Promise.all((options().libraries ?? []).map(sourceOf)),
  };

  definitions.tools.add({
    name: TOOL_NAME,
    display: true,
    available: isOn,
    get description() {
      return describe(options(), (connection.options.allowOrigins ?? []).filter(isSource));
    },
    get parameters() {
      return parametersFor(options());
    },
  });

  return {
    drawsCall: (call) => call.function.name === TOOL_NAME,
    drawCall: (stage) => drawCall(host, stage),
    drawActivity: (stage) => drawActivity(host, stage, activitySource(stage.thread, stage.messageId)),
    editor: sourceEditor(options),
  };
}
