import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import type { Conversation } from "./conversation.ts";
import { ICONS } from "./icons.ts";

const GLOW_MS = 1200;

/** Scrolls to a UI, in this chat if it shows here, and marks it for a moment. */
function reveal({ gallery, following, root }: Conversation, ui: string): void {
  const elements = gallery.showingsOf(ui).flatMap(({ element }) => element ?? []);
  const element = elements.find((element) => root?.contains(element)) ?? elements[0];
  if (!element) return;
  const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  // Content that is still streaming would otherwise pull the view back down. Scrolling to the end resumes that.
  if (root?.contains(element) && element.getBoundingClientRect().top < root.getBoundingClientRect().top)
    following.value = false;
  element.scrollIntoView({ block: "nearest", behavior: calm ? "instant" : "smooth" });
  const outline = (color: string) => ({
    outline: `2px solid ${color}`,
    outlineOffset: "3px",
    borderRadius: "var(--vt-radius)",
  });
  element.animate([outline("var(--vt-accent)"), outline(calm ? "var(--vt-accent)" : "transparent")], GLOW_MS);
}

/** A UI far up in a long thread has to be drawn first. */
function find(conversation: Conversation, ui: string): void {
  conversation.history.showFrom(conversation.gallery.ledger.peek().calls.get(ui)?.ref.messageId ?? ui);
  requestAnimationFrame(() => reveal(conversation, ui));
}

function statusOf({ gallery, running }: Conversation, key: string) {
  const { edits, undone } = gallery.ledger.value;
  if (undone.has(key)) return "undone";
  if (edits.has(key) && gallery.trial.value?.key !== key) return "updated";
  return running.value ? "updating" : "editFailed";
}

const LOOKS = { updating: ICONS.spinner, updated: ICONS.pencil, undone: ICONS.undo, editFailed: ICONS.skip };

/** Stands for a call that changed a UI. */
export function EditChip({ conversation, editKey }: { conversation: Conversation; editKey: string }): ViewNode {
  const { chat, gallery } = conversation;
  const status = statusOf(conversation, editKey);
  const ui = gallery.ledger.value.edits.get(editKey)?.ui;
  const show = ui === undefined ? undefined : () => find(conversation, ui);
  const undo = gallery.canUndo(editKey)
    ? () => {
        gallery.undo(editKey);
        chat.focusInput();
      }
    : undefined;
  return chat.part(
    "edit",
    () => ({ status, show, undo }),
    <div class="vt-edit" data-status={status}>
      <button class="vt-edit-show" type="button" disabled={!show} onClick={show}>
        {LOOKS[status]}
        {chat.label(status)}
      </button>
      {undo && (
        <button class="vt-edit-undo" type="button" onClick={undo}>
          {chat.label("undo")}
        </button>
      )}
    </div>,
  );
}
