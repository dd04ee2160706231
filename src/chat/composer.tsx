import { h } from "../view/jsx.ts";
import { listen } from "../view/listen.ts";
import type { Behaviour, ViewNode } from "../view/nodes.ts";
import { bind } from "../view/purpose.ts";
import { attachButton, TrayView } from "./attachments/controls.tsx";
import type { Conversation } from "./conversation.ts";
import { dictation } from "./dictation.tsx";
import { iconButton } from "./icon-button.tsx";
import { ICONS } from "./icons.ts";
import { onKeys } from "./keys.ts";

interface Props {
  conversation: Conversation;
}

function bindDraft({ draft, setDraft, submit, commands }: Conversation): Behaviour<HTMLInputElement> {
  const keys = listen<HTMLInputElement>(
    { keydown: (event) => onKeys(event, { Enter: submit, ...commands.keys }) },
    // The person may have typed into server-rendered markup already.
    ({ value }) => value && setDraft(value),
  );
  return bind({ get: () => draft.value, set: (text) => setDraft(String(text)) }, keys);
}

const inView = listen({}, (element) => element.scrollIntoView({ block: "nearest" }));

function CommandMenu({ conversation: { chat, commands } }: Props): ViewNode {
  const active = commands.active.value;
  const options = commands.matches.value.map((command) => {
    const isActive = command === active;
    const run = () => {
      chat.focusInput();
      return commands.run(command);
    };
    return (
      // biome-ignore lint/a11y/useKeyWithClickEvents: the input keeps the focus, and takes the keys.
      <div
        key={command.name}
        id={`${commands.menuId}-${command.name}`}
        class="vt-command"
        role="option"
        tabIndex={-1}
        aria-selected={isActive}
        onClick={run}
        use={isActive ? inView : idle}
      >
        <span class="vt-command-name" dir="ltr">{`/${command.name}`}</span>
        {command.description}
      </div>
    );
  });
  return (
    active && (
      <div id={commands.menuId} class="vt-commands" role="listbox" tabIndex={0} aria-label={chat.label("commands")}>
        {options}
      </div>
    )
  );
}

const idle = listen({});

function Notices({ conversation: { chat, notices } }: Props): ViewNode {
  const dismiss = () => {
    notices.value = [];
    chat.focusInput();
  };
  return (
    notices.value.length > 0 && (
      <div class="vt-notice" role="alert">
        <span class="vt-error-icon">{ICONS.alert}</span>
        <span class="vt-error-text">{notices.value.join("\n")}</span>
        {iconButton(chat.label("dismiss"), ICONS.close, dismiss)}
      </div>
    )
  );
}

function SendButton({ conversation }: Props): ViewNode {
  const { chat, thread, submit } = conversation;
  const running = conversation.running.value;
  const disabled = !running && !conversation.canSubmit.value;
  const onClick = (event?: { detail: number }) => {
    // The first click of a double click swaps Send and Stop, so the second would undo it.
    const isRepeatedClick = event !== undefined && event.detail > 1;
    if (!isRepeatedClick) (running ? thread.stop : submit)();
    chat.focusInput();
  };
  return chat.part(
    "sendButton",
    () => ({ running, disabled, submit, stop: thread.stop }),
    <button
      class="vt-send"
      type="button"
      aria-label={chat.label(running ? "stop" : "send")}
      disabled={disabled}
      onClick={onClick}
    >
      {running ? <span class="vt-stop-icon" /> : ICONS.up}
    </button>,
  );
}

export function composer(conversation: Conversation): ViewNode {
  const { chat, thread, draft, setDraft, submit, say, running, commands, tray } = conversation;
  const bound = bindDraft(conversation);
  const clip = attachButton(conversation);
  const microphone = dictation(conversation);
  function Input(): ViewNode {
    const active = commands.active.value;
    return chat.part(
      "input",
      () => ({ value: draft.value, setValue: setDraft, submit }),
      <textarea
        class="vt-input"
        rows={1}
        dir="auto"
        enterKeyHint="send"
        aria-label={chat.label("input")}
        aria-controls={active && commands.menuId}
        aria-activedescendant={active && `${commands.menuId}-${active.name}`}
        placeholder={chat.label("placeholder")}
        use={bound}
      />,
    );
  }
  const Composer = () =>
    chat.part(
      "composer",
      () => ({ running: running.value, send: say, stop: thread.stop, attach: tray.add }),
      <div class="vt-composer">
        {clip}
        <Input />
        {microphone}
        <SendButton conversation={conversation} />
      </div>,
    );
  return [[CommandMenu, Notices, TrayView].map((Part) => <Part conversation={conversation} />), <Composer />];
}
