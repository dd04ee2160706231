import { h } from "../../view/jsx.ts";
import type { Behaviour, ViewNode } from "../../view/nodes.ts";
import type { ComponentView } from "../instance.ts";
import { toText } from "../resolve.ts";
import { iconNamed } from "./icons.ts";

type Line = { children: ViewNode; justify?: string; align?: string };
type Section = { title: unknown; child: ViewNode };

export const Row: ComponentView<Line> = ({ children, justify, align }) => (
  <div class="vt-a2-row" data-justify={justify} data-align={align}>
    {children}
  </div>
);

export const Column: ComponentView<Line> = ({ children, justify, align }) => (
  <div class="vt-a2-column" data-justify={justify} data-align={align}>
    {children}
  </div>
);

export const List: ComponentView<Line & { direction?: string; listStyle?: string }> = ({
  children,
  direction = "vertical",
  align,
  listStyle,
}) => (
  <div
    class="vt-a2-list"
    data-direction={direction}
    data-align={align}
    data-marker={listStyle}
    tabIndex={direction === "horizontal" ? 0 : undefined}
  >
    {children}
  </div>
);

export const Grid: ComponentView<Line & { columns?: number }> = ({ children, columns = 2 }) => (
  <div class="vt-a2-grid" style={{ "--vt-columns": String(Math.min(Math.max(Math.round(columns), 1), 12)) }}>
    {children}
  </div>
);

export const Card: ComponentView<{ child: ViewNode }> = ({ child }) => <div class="vt-a2-card">{child}</div>;

export const Divider: ComponentView<{ axis?: string }> = ({ axis = "horizontal" }) => (
  <hr class="vt-a2-divider" aria-orientation={axis} />
);

const ARROWS: Record<string, (at: number, count: number) => number> = {
  ArrowRight: (at, count) => (at + 1) % count,
  ArrowLeft: (at, count) => (at + count - 1) % count,
  Home: () => 0,
  End: (_, count) => count - 1,
};

const arrowKeys: Behaviour = (list) => {
  const onKeyDown = (event: KeyboardEvent) => {
    const tabs = [...list.children] as HTMLElement[];
    const next = tabs[ARROWS[event.key]?.(tabs.indexOf(event.target as HTMLElement), tabs.length) ?? -1];
    if (!next) return;
    event.preventDefault();
    next.focus();
    next.click();
  };
  list.addEventListener("keydown", onKeyDown);
  return () => list.removeEventListener("keydown", onKeyDown);
};

export const Tabs: ComponentView<{ tabs: Section[] }> = ({ tabs }, self) => {
  const chosen = self.state("tab", 0);
  const open = Math.min(chosen.value, tabs.length - 1);
  const choose = (index: number) => () => {
    chosen.value = index;
  };
  return (
    <div class="vt-a2-column">
      <div class="vt-a2-tabs" role="tablist" use={arrowKeys}>
        {tabs.map(({ title }, index) => (
          <button
            class="vt-a2-tab"
            type="button"
            role="tab"
            id={`${self.uid}-${index}`}
            aria-selected={index === open}
            aria-controls={self.uid}
            tabIndex={index === open ? 0 : -1}
            onClick={choose(index)}
          >
            {toText(title)}
          </button>
        ))}
      </div>
      <div role="tabpanel" id={self.uid} aria-labelledby={`${self.uid}-${open}`}>
        {tabs[open]?.child}
      </div>
    </div>
  );
};

export const Accordion: ComponentView<{ items: Section[] }> = ({ items }) => (
  <div class="vt-a2-accordion">
    {items.map(({ title, child }) => (
      <details class="vt-a2-fold">
        <summary class="vt-a2-summary">{[toText(title), iconNamed("add")]}</summary>
        <div class="vt-a2-folded">{child}</div>
      </details>
    ))}
  </div>
);

/** A click on the trigger opens the dialog; one on its backdrop or its close button closes it. */
const opensDialog: Behaviour = (modal) => {
  const dialog = modal.lastElementChild as HTMLDialogElement;
  const onClick = ({ target }: MouseEvent) => {
    if (!dialog.contains(target as Node)) dialog.showModal();
    else if (target === dialog || dialog.firstElementChild?.contains(target as Node)) dialog.close();
  };
  // Escape is the dialog's, and must not close the chat around it too.
  const onKeyDown = (event: KeyboardEvent) => event.key === "Escape" && event.stopPropagation();
  modal.addEventListener("click", onClick);
  dialog.addEventListener("keydown", onKeyDown);
  return () => {
    modal.removeEventListener("click", onClick);
    dialog.removeEventListener("keydown", onKeyDown);
  };
};

export const Modal: ComponentView<{ trigger: ViewNode; content: ViewNode }> = ({ trigger, content }, self) => {
  const { surface, label } = self.environment;
  const isButton = surface.component(String(self.definition?.trigger))?.definition?.component === "Button";
  return (
    <div class="vt-a2-modal" use={opensDialog}>
      {isButton ? (
        trigger
      ) : (
        <button class="vt-a2-trigger" type="button">
          {trigger}
        </button>
      )}
      <dialog class="vt-a2-dialog" aria-label={label("dialog")}>
        <button class="vt-icon-button vt-a2-close" type="button" aria-label={label("dismiss")}>
          {iconNamed("close")}
        </button>
        <div class="vt-a2-dialog-body">{content}</div>
      </dialog>
    </div>
  );
};
