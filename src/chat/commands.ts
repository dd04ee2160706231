import { computed, signal } from "@preact/signals-core";
import { coded } from "../protocol/errors.ts";
import { randomId } from "../protocol/random-id.ts";
import type { Conversation } from "./conversation.ts";
import type { Command } from "./options.ts";

/** The slash commands of one conversation, and the menu that offers them while the draft is the start of one. */
export class SlashCommands {
  #menuId: string | undefined;
  readonly #conversation: Conversation;
  readonly #moves = signal(0);
  readonly #dismissedAt = signal<string | undefined>(undefined);

  constructor(conversation: Conversation) {
    this.#conversation = conversation;
  }

  /** Generated when the menu first opens, and so never during a server render. */
  get menuId(): string {
    this.#menuId ??= `vt-${randomId()}`;
    return this.#menuId;
  }

  get #all(): Command[] {
    const { chat } = this.#conversation;
    const given = chat.given("commands") ?? [];
    const canLeave = chat.setting("threadId") === undefined && !given.some(({ name }) => name === "new");
    return canLeave ? [...given, { name: "new", description: chat.label("newChat"), run: chat.newChat }] : [...given];
  }

  readonly #typed = computed(() => /^\/(\S*)$/.exec(this.#conversation.draft.value)?.[1]?.toLowerCase());

  /** One that is typed in full comes first. */
  readonly matches = computed((): readonly Command[] => {
    const typed = this.#typed.value;
    if (typed === undefined || typed === this.#dismissedAt.value) return NONE;
    const matches = this.#all.filter(({ name }) => name.toLowerCase().startsWith(typed));
    return matches.sort((a, b) => Number(b.name.length === typed.length) - Number(a.name.length === typed.length));
  });

  readonly active = computed(() => this.matches.value.at(this.#moves.value % this.matches.value.length));

  /** What keys do while the menu is open. */
  get keys(): Record<string, () => void> {
    const active = this.active.peek();
    if (!active) return {};
    return {
      ArrowDown: () => this.#moves.value++,
      ArrowUp: () => this.#moves.value--,
      Tab: () => this.#conversation.setDraft(`/${active.name} `),
      Enter: () => this.run(active),
      Escape: () => {
        this.#dismissedAt.value = this.#typed.peek();
      },
    };
  }

  /** The draft has changed. */
  reset(): void {
    this.#moves.value = 0;
    this.#dismissedAt.value = undefined;
  }

  /** Runs the command that a text names. Any other text, such as a path, is not a command. */
  runIfNamed(text: string): boolean {
    const [, typed, rest] = /^\/(\S+)\s*(.*)$/s.exec(text) ?? [];
    const command = typed && this.#all.find(({ name }) => name.toLowerCase() === typed.toLowerCase());
    if (command) void this.run(command, rest);
    return Boolean(command);
  }

  async run(command: Command, rest = ""): Promise<void> {
    const { chat, draft, setDraft, say } = this.#conversation;
    const typed = draft.peek();
    setDraft("");
    try {
      const message = await command.run(rest);
      if (typeof message === "string" && message) say(message);
    } catch (error) {
      if (!draft.peek()) setDraft(typed);
      chat.client.connection.report(coded(error, "tool_failed", `The command /${command.name} failed.`));
    }
  }
}

const NONE: readonly Command[] = [];
