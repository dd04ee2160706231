import type { RenderProps, Suggestion } from "../client/definitions.ts";
import type { MarkdownPlugin } from "../markdown/options.ts";
import type { VitrineError } from "../protocol/errors.ts";
import type { Mark } from "../protocol/fold.ts";
import type { Rating } from "../protocol/notes.ts";
import type { Interrupt, MessageOf } from "../protocol/types.ts";
import type { Labels } from "../view/labels.ts";

export interface AttachmentOptions {
  /** As on an `<input>`. Default: PNG, JPEG, GIF, WebP, audio, PDF and text. */
  accept?: string | undefined;
  /** In bytes, for each file. Default: 10 MB. */
  maxSize?: number | undefined;
  /** For each message. Default: 10. */
  maxFiles?: number | undefined;
  /** Stores a file, and returns its URL. Without one, the file goes in the message. */
  upload?: ((file: File, context: { signal: AbortSignal }) => Promise<string | undefined>) | undefined;
}

/** What a person can run by typing `/name`. */
export interface Command {
  name: string;
  description?: string | undefined;
  /** Gets what was typed after the name. A string that it returns is sent as a message. */
  run(rest: string): unknown;
}

/** The parts of a chat, and the props that a replacement for each one gets. */
export interface Parts {
  launcher: { open(): void };
  header: {
    title: string;
    newChat: (() => void) | undefined;
    close: (() => void) | undefined;
    showThreads: (() => void) | undefined;
  };
  /** The drawer. */
  threads: { close(): void };
  messages: object;
  welcome: object;
  suggestions: { suggestions: readonly Suggestion[]; send(text: string): void };
  userMessage: { message: MessageOf<"user"> };
  userActions: { message: MessageOf<"user">; edit(): void };
  replyActions: {
    messageId: string;
    text: string;
    rating: Rating;
    rate(rating: Rating): void;
    regenerate(): Promise<void>;
  };
  branches: { index: number; count: number; select(index: number): Promise<void> };
  steps: { steps: readonly { name: string; isDone: boolean }[] };
  /** What a subagent said. */
  subagent: { name: string; message: MessageOf<"assistant">; streaming: boolean };
  assistantMessage: { message: MessageOf<"assistant">; streaming: boolean };
  reasoning: { message: MessageOf<"reasoning">; streaming: boolean };
  codeBlock: { language: string; code: string };
  /** The card of a call that has no renderer. */
  toolCall: RenderProps;
  /** The chip of a call that changed a UI. Only a UI's latest edit has `undo`. */
  edit: {
    status: "updating" | "updated" | "undone" | "editFailed";
    show: (() => void) | undefined;
    undo: (() => void) | undefined;
  };
  /** In place of a UI or an edit that failed. `reason` is what the model was told. */
  uiFailure: { reason: string; repairing: boolean };
  interrupt: { interrupt: Interrupt; resolve(payload?: unknown): Promise<void>; cancel(): Promise<void> };
  marker: { mark: Mark };
  indicator: object;
  error: { error: VitrineError; retry(): Promise<void> };
  scrollButton: { scrollToBottom(): void };
  composer: { running: boolean; send(text: string): void; stop(): void; attach(files: Iterable<File>): void };
  input: { value: string; setValue(value: string): void; submit(): void };
  sendButton: { running: boolean; disabled: boolean; submit(): void; stop(): void };
}

export type PartName = keyof Parts;

export interface ChatOptions {
  agentId?: string | undefined;
  /** Default: the agent's current thread. */
  threadId?: string | undefined;
  /** For labels and speech. Default: the `lang` around the chat. Labels ship in English and Simplified Chinese. */
  locale?: string | undefined;
  labels?: Partial<Labels> | undefined;
  attachments?: AttachmentOptions | false | undefined;
  commands?: readonly Command[] | undefined;
  /** Whether there is a drawer of threads. Default: true with a runtime, unless `threadId` is given. */
  threads?: boolean | undefined;
  /** Default: true, where the runtime or the browser can transcribe. */
  dictation?: boolean | undefined;
  /** Read when a message is first drawn. */
  markdownPlugins?: readonly MarkdownPlugin[] | undefined;
  /** Messages that the person can send with one click. */
  suggestions?: readonly Suggestion[] | undefined;
  /** Default: that of the page, going by its `color-scheme`, or by `.dark` or `data-theme="dark"` on an ancestor. */
  theme?: "light" | "dark" | undefined;
  /** Classes to add, by part. */
  classNames?: { [Name in PartName | "root"]?: string | undefined } | undefined;
}

export interface PanelOptions extends ChatOptions {
  /** Makes the panel controlled. */
  open?: boolean | undefined;
  /** Default: true for a sidebar unless it would fill the screen, false for a popup. */
  defaultOpen?: boolean | undefined;
  onOpenChange?: ((open: boolean) => void) | undefined;
}

/** The options as an adapter hands them over, with components of its own framework. */
export interface ChatSettings extends PanelOptions {
  components?: { [Name in PartName]?: unknown } | undefined;
}
