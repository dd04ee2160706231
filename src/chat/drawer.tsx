import { signal } from "@preact/signals-core";
import { threadsOf } from "../client/threads-model.ts";
import type { ThreadSummary } from "../protocol/runtime-wire.ts";
import { icon } from "../view/icon.tsx";
import { h } from "../view/jsx.ts";
import { listen } from "../view/listen.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { ChatModel } from "./chat-model.ts";
import { iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";
import { onKeys } from "./keys.ts";

const ARCHIVE = icon("M4 5h16v4H4zM5.5 9v10h13V9M10 13h4");
const BIN = icon("M4.5 7h15M9.5 7V4.5h5V7M6.5 7l.8 12.5h9.4L17.5 7M10.5 11v5m3-5v5");
const SEARCH_DELAY_MS = 150;

/** The list of an agent's threads, over the side of a chat. */
export function drawer(chat: ChatModel): ViewNode {
  const list = () => threadsOf(chat.client, chat.conversation.value.thread.agentId);
  /** The row that is being renamed, or asks whether to delete. */
  const busy = signal<{ id: string; form: ViewNode } | undefined>(undefined);
  let root: HTMLElement | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  const close = () => chat.showThreads(false);
  /** The focus is moved first, from a control that is about to go. */
  const settle = (work?: () => unknown) => () => {
    const isPending = busy.peek() !== undefined;
    busy.value = undefined;
    if (isPending || work) root?.focus();
    work?.();
  };
  const frame = listen(
    {
      keydown: (event) => onKeys(event, { Escape: busy.peek() ? settle() : close }),
      focusout({ relatedTarget }, element) {
        if (relatedTarget instanceof Node && !element.contains(relatedTarget)) chat.isDrawerOpen.value = false;
      },
    },
    (element) => {
      root = element;
      busy.value = undefined;
      element.focus();
    },
  );
  const search = listen<HTMLInputElement>(
    {
      input(_, { value }) {
        clearTimeout(timer);
        timer = setTimeout(() => list().filter({ search: value.trim() }), SEARCH_DELAY_MS);
      },
    },
    (input) => {
      input.value = list().search;
    },
  );

  function renaming({ id, name }: ThreadSummary): ViewNode {
    const save = ({ value }: HTMLInputElement) => {
      if (busy.peek()?.id !== id) return;
      busy.value = undefined;
      if (value.trim() && value.trim() !== name) void list().rename(id, value.trim());
    };
    const bind = listen<HTMLInputElement>(
      { keydown: (event) => onKeys(event, { Enter: () => root?.focus() }), blur: (_, input) => save(input) },
      (input) => {
        input.value = name;
        input.focus();
        input.select();
      },
    );
    return <input class="vt-field" dir="auto" aria-label={chat.label("rename")} use={bind} />;
  }

  const deleting = ({ id, name }: ThreadSummary) => [
    <span class="vt-row-question">{chat.label("confirmDelete", { name })}</span>,
    <button class="vt-button" type="button" onClick={settle()} use={focused}>
      {chat.label("cancel")}
    </button>,
    <button class="vt-button" type="button" data-danger onClick={settle(() => list().remove(id))}>
      {chat.label("delete")}
    </button>,
  ];

  function Row({ thread, isCurrent, form }: { thread: ThreadSummary; isCurrent: boolean; form: ViewNode }): ViewNode {
    const { id, name, archived } = thread;
    if (form)
      return (
        <li key="form" class="vt-row">
          {form}
        </li>
      );
    // Made once, so that what is typed outlasts a reload of the list.
    const begin = (make: (thread: ThreadSummary) => ViewNode) => () => {
      busy.value = { id, form: make(thread) };
    };
    const open = () => {
      list().select(id);
      close();
      chat.focusInput();
    };
    return (
      <li key="plain" class="vt-row" data-current={isCurrent || undefined}>
        <button
          class="vt-row-name"
          type="button"
          dir="auto"
          aria-current={isCurrent || undefined}
          title={name}
          onClick={open}
        >
          {name}
        </button>
        {iconButton(chat.label("rename"), ICONS.pencil, begin(renaming))}
        {iconButton(
          chat.label(archived ? "unarchive" : "archive"),
          archived ? ICONS.undo : ARCHIVE,
          settle(() => list().archive(id, !archived)),
        )}
        {iconButton(chat.label("delete"), BIN, begin(deleting))}
      </li>
    );
  }

  function Rows(): ViewNode {
    const { threads, currentId, isLoading, hasMore, loadMore, error } = list();
    const rows = threads.map((thread) => (
      <Row
        key={thread.id}
        thread={thread}
        isCurrent={thread.id === currentId}
        form={busy.value?.id === thread.id && busy.value.form}
      />
    ));
    return (
      <div class="vt-rows" aria-busy={isLoading}>
        {error && (
          <p class="vt-rows-note" role="alert">
            {error.message}
          </p>
        )}
        {rows.length ? (
          <ul class="vt-row-list">{rows}</ul>
        ) : (
          !isLoading && !error && <p class="vt-rows-note">{chat.label("noThreads")}</p>
        )}
        {hasMore && (
          <button class="vt-button vt-earlier" type="button" onClick={loadMore}>
            {chat.label("moreThreads")}
          </button>
        )}
      </div>
    );
  }

  function Drawer(): ViewNode {
    const { archived, filter } = list();
    const create = () => {
      close();
      chat.newChat();
    };
    return [
      <div class="vt-scrim" aria-hidden="true" onClick={close} />,
      chat.part(
        "threads",
        () => ({ close }),
        <nav class="vt-drawer" aria-label={chat.label("threads")} tabIndex={-1} use={frame}>
          <div class="vt-header">
            <span class="vt-title">{chat.label(archived ? "archivedThreads" : "threads")}</span>
            {iconButton(chat.label("archivedThreads"), ARCHIVE, () => filter({ archived: !archived }), {
              "aria-pressed": archived,
            })}
            {iconButton(chat.label("newChat"), ICONS.plus, create)}
            {iconButton(chat.label("dismiss"), ICONS.close, close)}
          </div>
          <input
            class="vt-field"
            type="search"
            dir="auto"
            aria-label={chat.label("searchThreads")}
            placeholder={chat.label("searchThreads")}
            use={search}
          />
          <Rows />
        </nav>,
      ),
    ];
  }
  return <Drawer />;
}

const focused = listen({}, (element) => element.focus());
