import { signal } from "@preact/signals-core";
import type { Showing } from "../client/edits/editor.ts";
import type { FrameOptions } from "../frame/frame.ts";
import { framed } from "../frame/framed.ts";
import { coded, type Report } from "../protocol/errors.ts";
import type { Behaviour } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import type { AskServer } from "./app-server.ts";
import { fullscreen } from "./fullscreen.ts";
import { Height } from "./height.ts";
import type { DisplayMode } from "./host-context.ts";
import { ended, type Progress } from "./progress.ts";
import type { AppResource } from "./resource.ts";
import { Session } from "./session.ts";
import type { Voice } from "./voice.ts";

/** All that one app needs from outside. */
export interface AppSource {
  title: string;
  placement: Pick<FrameOptions, "url" | "keepOrigin">;
  voice: Voice;
  ask: AskServer;
  report: Report;
  openLink(href: string): void;
  /** Says that the app is on screen, until the returned function is called. */
  show(showing: Showing): () => void;
  load(): Promise<AppResource>;
  /** It reads signals. */
  progress(): Progress;
}

/** One app in a conversation. It outlasts its sessions, of which there is one each time that it is mounted. */
export class AppModel {
  readonly source: AppSource;
  readonly status = signal<"loading" | "shown" | "failed">("loading");
  readonly bordered = signal(true);
  readonly displayMode = signal<DisplayMode>("inline");
  readonly height = new Height();
  readonly present = fullscreen(this.displayMode);

  constructor(source: AppSource) {
    this.source = source;
  }

  /** An app starts before its tool has run, and until then the runtime would refuse it. So its requests wait. */
  readonly ask: AskServer = async (method, params) => {
    const { progress, ask, report } = this.source;
    await ended(progress);
    return ask(method, params).catch((error) => {
      report(coded(error, "mcp_error"));
      throw error;
    });
  };

  readonly run: Behaviour = framed((open) => {
    let session: Session | undefined;
    let gone = false;
    const show = (resource: AppResource) => {
      if (gone) return;
      this.bordered.value = resource.bordered;
      session = new Session(this, resource, open);
    };
    this.source
      .load()
      .then(show)
      .catch((error) => gone || this.fail(error));
    return () => {
      gone = true;
      void session?.close();
      this.exitFullscreen();
    };
  });

  readonly show: Behaviour = whileShown((element) => this.source.show({ element, faults: () => [] }));

  readonly exitFullscreen = (): void => {
    this.displayMode.value = "inline";
  };

  readonly loaded = (): void => {
    this.status.value = "shown";
  };

  readonly retry = (): void => {
    this.status.value = "loading";
  };

  readonly fail = (error: unknown): void => {
    this.status.value = "failed";
    this.source.report(coded(error, "mcp_error"));
  };
}
