import { computed, signal } from "@preact/signals-core";
import { h } from "../view/jsx.ts";
import type { ViewNode } from "../view/nodes.ts";
import { whileShown } from "../view/purpose.ts";
import type { SandboxModel } from "./sandbox-model.ts";

const PLACEHOLDER_MS = 2000;

/** The frame of a generated UI, with its placeholder and its notes. */
export function sandboxView(model: SandboxModel): ViewNode {
  const { label } = model.stage;
  const turn = signal(0);
  const rotate = whileShown(() => {
    const timer = setInterval(() => turn.value++, PLACEHOLDER_MS);
    return () => clearInterval(timer);
  });
  const placeholder = computed(() => {
    const messages = model.content.value.placeholderMessages;
    return model.progress.value === "streaming"
      ? (messages[turn.value % messages.length] ?? label("building"))
      : label("appLoading");
  });

  const Cover = () =>
    model.isCovered.value && (
      <div class="vt-frame-cover" use={rotate}>
        {placeholder.value}
      </div>
    );
  const Link = () =>
    model.link.value && (
      <div class="vt-frame-note" role="status">
        {`${label("openLink")} `}
        <a class="vt-frame-link" href={model.link.value} target="_blank" rel="noopener noreferrer">
          {model.link.value}
        </a>
      </div>
    );
  const Place = () => [
    <div key={model.edition.value} style={{ height: `${model.height.value}px` }} use={model.attach} />,
  ];
  const Sandbox = () => (
    <div class="vt-frame" use={model.show}>
      <Place />
      <Cover />
      {model.note.value && (
        <div class="vt-frame-note" role="status">
          {model.note.value}
        </div>
      )}
      <Link />
    </div>
  );
  return <Sandbox />;
}
