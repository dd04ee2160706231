import { computed, type Signal, signal } from "@preact/signals-core";
import { Gallery } from "../client/edits/gallery.ts";
import type { Stage } from "../client/mode.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { cached } from "../protocol/cached.ts";
import { FEEDBACK, noteOf, type Rating } from "../protocol/notes.ts";
import type { Message } from "../protocol/types.ts";
import type { Labels } from "../view/labels.ts";
import type { ViewNode } from "../view/nodes.ts";
import { contentOf, type Item, Tray } from "./attachments/tray.ts";
import type { ChatModel } from "./chat-model.ts";
import { SlashCommands } from "./commands.ts";
import { HistoryWindow } from "./history-window.ts";

export interface Unsent {
  text: Signal<string>;
  files: Signal<readonly Item[]>;
}

/** What one chat holds for one thread. */
export class Conversation {
  readonly chat: ChatModel;
  readonly thread: ThreadModel;
  readonly gallery: Gallery;
  readonly history: HistoryWindow;
  /** The element that scrolls, while it is on the page. */
  root: HTMLElement | undefined;
  readonly draft: Signal<string>;
  readonly tray: Tray;
  readonly commands: SlashCommands = new SlashCommands(this);
  /** Why what the person tried to add to the draft is not there. */
  readonly notices = signal<readonly string[]>([]);
  /** Whether the view follows new content. It stops when the person scrolls up. */
  readonly following = signal(true);
  readonly running = computed(() => this.chat.mounted.value && this.thread.status.get() === "running");
  /** Whether the latest turn is over. */
  readonly isSettled = computed(() => ["idle", "error"].includes(this.thread.status.get()));
  readonly canSubmit = computed(
    () => !this.tray.isBusy.value && Boolean(this.draft.value.trim() || this.tray.items.value.length),
  );
  readonly isEmpty = computed(
    () => !this.chat.mounted.value || !this.thread.replica.watch("order").transcript.ids.length,
  );
  readonly #marks = computed(() => this.thread.replica.watch("run").standing.marks);
  readonly marks = computed(() => new Map(this.#marks.value));
  /** By the id of the message that was rated. */
  readonly ratings = computed(() => {
    const ratings = new Map<unknown, Rating>();
    for (const message of this.thread.replica.watch("order").transcript.list) {
      const note = noteOf(FEEDBACK, message);
      if (note) ratings.set(note.key, note.rating as Rating);
    }
    return ratings;
  });
  /** Whether the agent is at work with nothing yet to show for it. */
  readonly isQuiet = computed(() => {
    if (!this.running.value) return false;
    const { transcript, streams } = this.thread.replica.watch("message");
    const last = transcript.get(transcript.ids.at(-1) ?? "");
    if (last?.role === "reasoning") return !streams.isTextOpen(last.id);
    return last?.role !== "assistant" || !(last.content || last.toolCalls?.length);
  });
  readonly #nodes = new Map<string, ViewNode>();

  constructor(chat: ChatModel, thread: ThreadModel, unsent: Unsent) {
    this.chat = chat;
    this.thread = thread;
    this.draft = unsent.text;
    this.tray = new Tray(this, unsent.files);
    this.gallery = Gallery.of(thread);
    this.history = new HistoryWindow(thread);
  }

  get stage(): Stage {
    return { thread: this.thread, label: (name, values) => this.chat.label(name, values) };
  }

  /** One message as it is now. The reader is subscribed to it alone. */
  read(id: string): { message: Message | undefined; text: string; streaming: boolean } {
    const { transcript, streams } = this.thread.replica.watch("message", id);
    const message = transcript.get(id);
    return {
      message,
      text: typeof message?.content === "string" ? message.content : "",
      streaming: streams.isTextOpen(id),
    };
  }

  /** A node that is made once, with the model behind it, so that it keeps its identity and is never drawn again. */
  once(key: string, make: () => ViewNode): ViewNode {
    return cached(this.#nodes, key, make);
  }

  readonly follow = (): void => {
    this.following.value = true;
  };

  /** Sends a text, with the files that are ready. */
  readonly say = (text: string): void => {
    this.follow();
    this.notices.value = [];
    void this.thread.send(contentOf(text, this.tray.empty()));
  };

  readonly setDraft = (text: string): void => {
    this.draft.value = text;
    this.commands.reset();
  };

  readonly submit = (): void => {
    const text = this.draft.peek().trim();
    if (!this.canSubmit.peek() || this.commands.runIfNamed(text)) return;
    this.setDraft("");
    this.say(text);
  };

  readonly notify = (label: keyof Labels, values: Record<string, string | number>): void => {
    this.notices.value = [...this.notices.peek(), this.chat.label(label, values)];
  };
}
