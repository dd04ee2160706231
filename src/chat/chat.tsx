import type { ClientModel } from "../client/client.ts";
import { markdownModule } from "../markdown/lazy-markdown.ts";
import { h } from "../view/jsx.ts";
import { lazy } from "../view/lazy.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import { purposeful } from "../view/purpose.ts";
import { receiveFiles } from "./attachments/controls.tsx";
import { ChatModel, type Layout } from "./chat-model.ts";
import { composer } from "./composer.tsx";
import type { Conversation } from "./conversation.ts";
import { manageFocus } from "./focus.ts";
import { iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";
import { makeRoom } from "./make-room.ts";
import type { ChatSettings } from "./options.ts";
import { threadView } from "./thread-view.tsx";

const drawerModule = lazy(() => import("./drawer.tsx"), "there is no list of chats");

function Header({ chat }: { chat: ChatModel }): ViewNode {
  const title = chat.label("title");
  const close = chat.layout === "inline" ? undefined : chat.close;
  const canSwitch = chat.setting("threadId") === undefined;
  const newChat = canSwitch && !chat.conversation.value.isEmpty.value ? chat.newChat : undefined;
  const openDrawer = () => {
    drawerModule.load();
    chat.showThreads(true);
  };
  const showThreads = canSwitch && chat.setting("threads") !== false && chat.offers("threads") ? openDrawer : undefined;
  return chat.part(
    "header",
    () => ({ title, newChat, close, showThreads }),
    <div class="vt-header">
      <span class="vt-title">{title}</span>
      {showThreads &&
        iconButton(chat.label("threads"), ICONS.list, showThreads, { "aria-expanded": chat.isDrawerOpen.value })}
      {newChat && iconButton(chat.label("newChat"), ICONS.plus, newChat)}
      {close && iconButton(chat.label("close"), ICONS.close, close)}
    </div>,
  );
}

function Drawer({ chat }: { chat: ChatModel }): ViewNode {
  return chat.isDrawerOpen.value && drawerModule.get()?.drawer(chat);
}

function Body({ conversation }: { conversation: Conversation }): ViewNode {
  return [
    conversation.once("thread", () => threadView(conversation)),
    <div class="vt-footer">{conversation.once("composer", () => composer(conversation))}</div>,
  ];
}

function Launcher({ chat }: { chat: ChatModel }): ViewNode {
  return chat.part(
    "launcher",
    () => ({ open: chat.open }),
    <button class="vt-launcher" type="button" aria-label={chat.label("open")} onClick={chat.open}>
      {ICONS.chat}
    </button>,
  );
}

/** A whole chat, as one node for an adapter to draw. `settings` may read signals. */
export function chatView(client: ClientModel, layout: Layout, settings: () => ChatSettings): ViewNode {
  const chat = new ChatModel(client, layout, settings);
  const behaviours = [manageFocus(chat), receiveFiles(chat)];
  const shown = (): undefined => {
    markdownModule.load();
    chat.modes.start();
    chat.mounted.value = true;
  };
  const onPage: Behaviour = (root) => {
    chat.pageLocale.value = root.parentElement?.closest("[lang]")?.getAttribute("lang") ?? "";
    shown();
    const stops = behaviours.map((behaviour) => behaviour(root));
    return () => stops.map((stop) => stop?.());
  };
  const attach = purposeful(onPage, { shown });
  const room = layout === "sidebar" ? makeRoom(chat) : undefined;

  function Chat(): ViewNode {
    const conversation = chat.conversation.value;
    const root = {
      class: chat.classOf("root", `vt-root vt-${layout}`),
      "data-theme": chat.setting("theme"),
      lang: chat.setting("locale"),
      use: attach,
    };
    const content = [
      <Header chat={chat} />,
      <Drawer chat={chat} />,
      [<Body key={conversation.thread.key} conversation={conversation} />],
    ];
    if (layout === "inline") return <div {...root}>{content}</div>;
    // A closed panel stays mounted, so that its cards keep their state.
    return (
      <div {...root}>
        <section
          class="vt-panel"
          role={layout === "popup" ? "dialog" : "complementary"}
          aria-label={chat.label("title")}
          hidden={!chat.isOpen}
          use={room}
        >
          {content}
        </section>
        <div class="vt-dock" hidden={chat.isOpen}>
          <Launcher chat={chat} />
        </div>
      </div>
    );
  }
  return <Chat />;
}
