import { computed, effect, type ReadonlySignal, signal } from "@preact/signals-core";
import type { Connection } from "../client/connection.ts";
import { Gallery } from "../client/edits/gallery.ts";
import type { SandboxOptions, Stage } from "../client/mode.ts";
import type { Frame, Port } from "../frame/frame.ts";
import { framed } from "../frame/framed.ts";
import { linkUrl } from "../markdown/url-policy.ts";
import { coded, VitrineError } from "../protocol/errors.ts";
import type { Behaviour } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import { type Content, MAX_SIZE, sizeOf } from "./content.ts";
import { Feeder } from "./feeder.ts";
import { FunctionCalls } from "./function-calls.ts";
import script from "./inner/main.ts?script";
import type { FieldValue, FromFrame, ToFrame } from "./messages.ts";
import { describeError } from "./script-errors.ts";
import { tooLarge } from "./tool.ts";

/** What all of a client's sandboxes share. */
export interface SandboxHost {
  connection: Connection;
  frameUrl: string | undefined;
  options(): SandboxOptions;
  libraries(): Promise<string[]>;
}

/** Where one UI comes from: a call, or another server's activity. Both functions read signals. */
export interface Source {
  /** Its name among the thread's UIs. */
  key: string;
  /** The id of that call or activity. */
  id: string;
  content(): Content;
  /** `cut` if it was stopped or broken off before its end. */
  progress(): "streaming" | "whole" | "cut";
}

const DEFAULT_HEIGHT = 200;
/** A frame grows by this much at a time while it streams, since each new size redraws both frames and the page. */
const GROWTH = 200;
const MAX_ERRORS = 3;
const MAX_HEIGHT = 500_000;

/** One generated UI, and the frame that shows it. */
export class SandboxModel {
  readonly stage: Stage;
  readonly content: ReadonlySignal<Content>;
  readonly progress: ReadonlySignal<ReturnType<Source["progress"]>>;
  /** The last link that was clicked in it. The person follows it from outside, where they can see the address. */
  readonly link = signal<string | undefined>(undefined);
  /** Counts the frames that a rewritten call, or an edit of code that has run, has made necessary. */
  readonly edition = signal(0);
  readonly #measured = signal<number | undefined>(undefined);
  readonly #fault = signal<string | undefined>(undefined);
  readonly #host: SandboxHost;
  readonly #source: Source;
  /** Those who wait for the frame to have run all that it has been sent. */
  readonly #waiting = signal<readonly (() => void)[]>([]);
  #errors: string[] = [];
  #isEdited = false;
  /** What the person had entered in the frame before this one. */
  #fields: FieldValue[] = [];

  constructor(host: SandboxHost, stage: Stage, source: Source) {
    this.#host = host;
    this.#source = source;
    this.stage = stage;
    this.content = computed(source.content);
    this.progress = computed(source.progress);
  }

  readonly #oversize = computed(() => {
    const { maxSize = MAX_SIZE } = this.#host.options();
    return sizeOf(this.content.value) > maxSize ? tooLarge(maxSize) : undefined;
  });

  /** What the person should know about it, if anything. */
  readonly note = computed(
    () =>
      this.#oversize.value ?? (this.progress.value === "cut" ? this.stage.label("uiUnfinished") : this.#fault.value),
  );

  /** Whether there is nothing to see yet. */
  readonly isCovered = computed(() => {
    const hasContent = this.content.value.html !== "" || this.progress.value === "whole";
    return !this.note.value && (this.#measured.value === undefined || !hasContent);
  });

  readonly height = computed(() => {
    const content = this.content.value;
    const reserved = Math.min(content.initialHeight ?? DEFAULT_HEIGHT, 2000);
    const measured = this.#measured.value;
    if (this.progress.value === "streaming") {
      const room = Math.max(reserved, 48);
      return room + Math.ceil(Math.max((measured ?? 0) - room, 0) / GROWTH) * GROWTH;
    }
    return measured ?? (this.note.value ? 0 : reserved);
  });

  /** Opens the frame, and keeps it fed. */
  readonly attach: Behaviour = framed((open) => {
    const { connection, frameUrl } = this.#host;
    const origins = connection.options.allowOrigins ?? [];
    let disconnect: (() => void) | undefined;
    const frame = open({
      html: `<!doctype html><script>${script}</script>`,
      domains: { connectDomains: origins, resourceDomains: origins },
      title: this.stage.label("generatedUi"),
      url: frameUrl,
      // The first port comes from our script, before any generated code has run.
      onMessage: (_, port) => {
        if (port) disconnect ??= this.#connect(port, frame);
      },
      onError: (error) => this.#fail(error, this.stage.label("renderFailed")),
    });
    return () => {
      disconnect?.();
      void frame.close();
      this.#measured.value = undefined;
      this.#forgive();
    };
  });

  readonly show: Behaviour = whileShown((element) =>
    Gallery.of(this.stage.thread).show(this.#source.key, {
      element,
      faults: () => this.#errors,
      settled: () =>
        new Promise<void>((resolve) => {
          this.#waiting.value = [...this.#waiting.peek(), resolve];
        }),
    }),
  );

  #connect(port: Port, frame: Frame): () => void {
    const { connection, options, libraries } = this.#host;
    const send = (message: ToFrame) => {
      if (message.type === "edit") {
        this.#isEdited = true;
        this.#forgive();
      }
      port.postMessage(message);
    };
    const calls = new FunctionCalls(
      this.stage.thread,
      this.#source,
      () => options().sandboxFunctions ?? [],
      connection.report,
    );
    const stops = [() => calls.dispose(), () => port.close()];
    port.onmessage = ({ data }: MessageEvent<FromFrame | undefined>) => {
      if (data?.type !== "call") this.#hear(data);
      else
        void calls
          .call(String(data.name), String(data.json), data.afterInput === true)
          .then(({ value, error }) => send({ type: "reply", id: data.id, value, error }));
    };

    const start = (sources: string[]) => {
      if (!stops.length) return;
      const feeder = new Feeder(send);
      send({ type: "open", libraries: sources });
      stops.push(
        frame.watchTheme(({ scheme, values }) => {
          const variables = Object.entries(values).map(([name, value]) => [`--vitrine-${name}`, value]);
          send({ type: "theme", properties: { "color-scheme": scheme, ...Object.fromEntries(variables) } });
        }),
        effect(() => {
          if (this.#oversize.value) return;
          if (!feeder.feed(this.content.value)) return this.#renew();
          if (feeder.isClosed && this.#fields.length) send({ type: "fill", fields: this.#fields.splice(0) });
          if (feeder.isClosed && this.#waiting.value.length) send({ type: "check" });
        }),
      );
    };
    libraries().then(start, (error) => {
      this.#fail(coded(error, "connection_failed"), this.stage.label("uiFaulty"));
      start([]);
    });
    return () => {
      for (const stop of stops.splice(0)) stop();
    };
  }

  #hear(message: FromFrame | undefined): void {
    if (message?.type === "height" && message.pixels >= 0)
      this.#measured.value = Math.min(Number(message.pixels), MAX_HEIGHT);
    if (message?.type === "link") this.link.value = linkUrl(String(message.href));
    if (message?.type === "left") this.#fault.value = this.stage.label("uiLeft");
    if (message?.type === "error" && this.#errors.length < MAX_ERRORS) {
      const error = `${describeError(message, this.content.peek())}.`;
      this.#errors = [...this.#errors, error];
      this.#fail(new VitrineError("render_failed", `In a generated UI: ${error}`), this.stage.label("uiFaulty"));
    }
    if (message?.type === "checked") {
      for (const resolve of this.#waiting.peek()) resolve();
      this.#waiting.value = [];
    }
    // Only an edit can make a frame stale, so generated code cannot have itself started again and again.
    if (message?.type === "stale" && this.#isEdited) {
      this.#fields = Array.isArray(message.fields) ? message.fields : [];
      this.#renew();
    }
  }

  #renew(): void {
    this.#isEdited = false;
    this.edition.value = this.edition.peek() + 1;
  }

  #forgive(): void {
    this.#errors = [];
    this.#fault.value = undefined;
  }

  /** Only the first fault is reported, as a broken script may throw at every frame. */
  #fail(error: VitrineError, note: string): void {
    if (this.#fault.peek()) return;
    this.#fault.value = note;
    this.#host.connection.report(error);
  }
}
