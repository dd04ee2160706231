import type { Stage } from "../client/mode.ts";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { AppModel } from "./app-model.ts";
import { contentOf } from "./progress.ts";
import { MCP_DOWN_ACTIVITY } from "./wire.ts";

function App({ app, stage }: { app: AppModel; stage: Stage }): ViewNode {
  const { title } = app.source;
  const status = app.status.value;
  if (status === "failed") {
    return (
      <div key="failed" class="vt-frame vt-app-failure" role="alert">
        {stage.label("renderFailed")}
        <button class="vt-button" type="button" onClick={app.retry}>
          {stage.label("retry")}
        </button>
      </div>
    );
  }
  const role = app.displayMode.value === "inline" ? "group" : "dialog";
  // The height holds the app's place in the conversation, also while it fills the screen.
  const style = { height: `${app.height.pixels.value}px` };
  return (
    <div key="app" class="vt-frame vt-app" data-bare={!app.bordered.value || undefined} style={style} use={app.show}>
      <dialog class="vt-app-window" role={role} aria-label={title} tabIndex={-1} use={app.present}>
        <div class="vt-app-bar">
          <span class="vt-title">{title}</span>
          <button class="vt-button" type="button" onClick={app.exitFullscreen}>
            {stage.label("exitFullscreen")}
          </button>
        </div>
        <div class="vt-app-view" use={app.run} />
      </dialog>
      {status === "loading" && <div class="vt-frame-cover">{stage.label("appLoading")}</div>}
    </div>
  );
}

export function appView(stage: Stage, app: AppModel): ViewNode {
  return <App app={app} stage={stage} />;
}

function Activity({ stage, app }: { stage: Stage & { messageId: string }; app(): ViewNode }): ViewNode {
  const { serverId } = contentOf(stage.thread, stage.messageId, MCP_DOWN_ACTIVITY);
  if (typeof serverId !== "string") return app();
  return <div class="vt-marker">{stage.label("serverDown", { server: serverId })}</div>;
}

/** The notice of a server that is down, or else what `app` gives, which may read signals. */
export function activityView(stage: Stage & { messageId: string }, app: () => ViewNode): ViewNode {
  return <Activity stage={stage} app={app} />;
}
