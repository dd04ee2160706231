import { computed, type ReadonlySignal, signal } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import { steady } from "../client/steady.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { cached } from "../protocol/cached.ts";
import { messageOf, VitrineError } from "../protocol/errors.ts";
import { filled, LABELS, type Labels } from "../view/labels.ts";
import { LABELS_ZH } from "../view/labels-zh.ts";
import type { ElementNode, Props, ViewNode } from "../view/nodes.ts";
import { Conversation, type Unsent } from "./conversation.ts";
import { Modes } from "./modes.ts";
import type { ChatSettings, PartName, Parts } from "./options.ts";

export type Layout = "inline" | "sidebar" | "popup";

/** One chat on a page: its settings, whether it is open, and the conversation that it shows. */
export class ChatModel {
  readonly client: ClientModel;
  readonly layout: Layout;
  readonly modes: Modes;
  /** A chat draws nothing of its thread before it is on the page, so that it hydrates from what a server drew. */
  readonly mounted = signal(false);
  /** The `lang` around it, once it is on the page. */
  readonly pageLocale = signal("");
  readonly isDrawerOpen = signal(false);
  readonly focusRequest = signal<{ on: "input" | "threads" } | undefined>(undefined);
  readonly #settings: () => ChatSettings;
  readonly #selections = new Map<string, ReadonlySignal<unknown>>();
  readonly #open = signal<boolean | undefined>(undefined);
  readonly #thread = computed<ThreadModel>(() => this.client.model(this.#settings()));
  /** So that a look at another thread costs no draft. */
  readonly #unsent = new WeakMap<ThreadModel, Unsent>();
  readonly conversation = computed(() => {
    const thread = this.#thread.value;
    return new Conversation(
      this,
      thread,
      cached(this.#unsent, thread, () => ({ text: signal(""), files: signal([]) })),
    );
  });

  /** `settings` may read signals. A view hears only of the settings that it uses. */
  constructor(client: ClientModel, layout: Layout, settings: () => ChatSettings) {
    this.client = client;
    this.layout = layout;
    this.modes = Modes.of(client);
    this.#settings = settings;
  }

  setting<
    Name extends "threadId" | "theme" | "suggestions" | "open" | "defaultOpen" | "locale" | "threads" | "dictation",
  >(name: Name): ChatSettings[Name] {
    return this.#select(name, () => steady(() => this.#settings()[name]));
  }

  /** For a setting that holds functions, and so cannot be compared by value. */
  given<Name extends "attachments" | "commands" | "markdownPlugins">(name: Name): ChatSettings[Name] {
    return this.#select(name, () => computed(() => this.#settings()[name]));
  }

  /** What the runtime says that it can do. */
  offers(feature: "threads" | "feedback" | "audioFileTranscriptionEnabled"): boolean {
    return this.mounted.value && this.modes.info.value[feature] === true;
  }

  get hasReplacements(): boolean {
    return this.#select("replaced", () =>
      computed(() => Object.values(this.#settings().components ?? {}).some(Boolean)),
    );
  }

  get locale(): string {
    return this.setting("locale") ?? this.pageLocale.value;
  }

  /** A label, with `values` in the place of its `{names}`. */
  label(name: keyof Labels, values?: Record<string, string | number>): string {
    const shipped = () => (/^zh\b(?!-(?:hant|tw|hk|mo))/i.test(this.locale) ? LABELS_ZH : LABELS);
    const text = this.#select(`label ${name}`, () =>
      computed(() => this.#settings().labels?.[name] ?? shipped()[name]),
    );
    return filled(text, values);
  }

  /** `base`, with the class that the developer gave a part. */
  classOf(name: PartName | "root", base = ""): string {
    const extra = this.#select(`class ${name}`, () => computed(() => this.#settings().classNames?.[name]));
    return extra ? `${base} ${extra}` : base;
  }

  /**
   * Draws a part as `element` with its extra class, or as the developer's replacement, which gets that as its children.
   * `props` is called only for a replacement, so a part pays nothing for what only a replacement would read.
   */
  part<Name extends PartName>(name: Name, props: () => Parts[Name], element: ViewNode): ViewNode {
    const { attributes, ...rest } = element as ElementNode;
    const standard = { ...rest, attributes: { ...attributes, class: this.classOf(name, attributes.class) } };
    const component = this.#select(`component ${name}`, () => computed(() => this.#settings().components?.[name]));
    if (!component) return standard;
    const onError = (error: unknown) => this.renderFailed(`The replacement for "${name}"`, error);
    return {
      kind: "outlet",
      key: rest.key,
      component,
      props: props() as Props,
      children: standard,
      fallback: standard,
      onError,
    };
  }

  renderFailed(what: string, cause: unknown): void {
    this.client.connection.report(new VitrineError("render_failed", `${what} threw: ${messageOf(cause)}`, { cause }));
  }

  get isOpen(): boolean {
    return this.setting("open") ?? this.#open.value ?? this.setting("defaultOpen") ?? this.layout === "sidebar";
  }

  /** Whether the panel is open only because nobody has said otherwise. */
  get isOpenByDefault(): boolean {
    return this.isOpen && (this.setting("open") ?? this.#open.value ?? this.setting("defaultOpen")) === undefined;
  }

  setOpen(open: boolean): void {
    this.#open.value = open;
    this.#settings().onOpenChange?.(open);
  }

  readonly open = (): void => {
    this.setOpen(true);
    this.focusInput();
  };

  readonly close = (): void => {
    this.setOpen(false);
    this.focusInput();
  };

  /** Puts the caret in the input, or the focus on the launcher if the panel is closed. */
  readonly focusInput = (): void => {
    this.focusRequest.value = { on: "input" };
  };

  showThreads(isShown: boolean): void {
    this.isDrawerOpen.value = isShown;
    if (!isShown) this.focusRequest.value = { on: "threads" };
  }

  readonly newChat = (): void => {
    this.client.switchThread({ agentId: this.#settings().agentId });
    this.focusInput();
  };

  #select<T>(key: string, make: () => ReadonlySignal<T>): T {
    return cached(this.#selections, key, make).value as T;
  }
}
