import { h } from "../../view/jsx.ts";
import { listen } from "../../view/listen.ts";
import type { Behaviour, ViewNode } from "../../view/nodes.ts";
import type { ChatModel } from "../chat-model.ts";
import type { Conversation } from "../conversation.ts";
import { iconButton } from "../icon-button.tsx";
import { ICONS } from "../icons.ts";
import { attachment, fileChip } from "./attachment.tsx";
import type { Item } from "./tray.ts";

interface Props {
  conversation: Conversation;
}

export function attachButton({ chat, tray }: Conversation): ViewNode {
  let picker: HTMLInputElement | undefined;
  const bind = listen<HTMLInputElement>(
    {
      change(_, input) {
        tray.add(input.files ?? []);
        // So that the same file can be picked again.
        input.value = "";
      },
    },
    (input) => {
      picker = input;
    },
  );
  function Attach(): ViewNode {
    const accept = tray.options?.accept;
    return (
      accept !== undefined && [
        iconButton(chat.label("attach"), ICONS.clip, () => picker?.click()),
        <input type="file" hidden multiple accept={accept} use={bind} />,
      ]
    );
  }
  return <Attach />;
}

function TrayItem({ conversation, item }: Props & { item: Item }): ViewNode {
  const { chat, tray } = conversation;
  const { file, part } = item;
  const remove = () => {
    tray.remove(item);
    chat.focusInput();
  };
  return (
    <div class="vt-tray-item" data-busy={!part || undefined}>
      {part ? attachment(conversation, part) : fileChip(file.name, ICONS.spinner)}
      {iconButton(chat.label("removeFile", { name: file.name }), ICONS.close, remove)}
    </div>
  );
}

export function TrayView({ conversation }: Props): ViewNode {
  const items = conversation.tray.items.value.map((item) => (
    <TrayItem key={item.id} conversation={conversation} item={item} />
  ));
  return items.length > 0 && <div class="vt-tray">{items}</div>;
}

/** Takes the files that are dropped on a chat or pasted into its composer, unless something inside it has. */
export function receiveFiles(chat: ChatModel): Behaviour {
  const tray = () => chat.conversation.peek().tray;
  const claim = (event: Event, data: DataTransfer | null) => {
    const isTaken = event.defaultPrevented || (event.target as Element).matches("input[type=file]");
    const isOurs = !isTaken && Boolean(tray().options && data?.types.includes("Files"));
    if (isOurs) event.preventDefault();
    return isOurs;
  };
  return listen({
    dragover: (event, root) => root.toggleAttribute("data-dropping", claim(event, event.dataTransfer)),
    dragleave: (_, root) => root.removeAttribute("data-dropping"),
    drop(event, root) {
      root.removeAttribute("data-dropping");
      if (claim(event, event.dataTransfer)) tray().add(event.dataTransfer?.files ?? []);
    },
    paste(event) {
      const data = event.clipboardData;
      // A spreadsheet or word processor copies a picture of the selection along with its text, and the text is meant.
      const isSelection = data?.types.includes("text/html") && data.getData("text/plain").trim();
      if (!isSelection && (event.target as Element).closest(".vt-footer") && claim(event, data))
        tray().add(data?.files ?? []);
    },
  });
}
