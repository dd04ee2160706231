import { type ComponentType, createElement, Fragment, type ReactNode, useMemo } from "react";
import { chatView } from "../chat/chat.tsx";
import type { Layout } from "../chat/chat-model.ts";
import type { ChatOptions, PanelOptions, PartName, Parts } from "../chat/options.ts";
import { useClientModel } from "./provider.ts";
import { render } from "./render.ts";
import { useLatest } from "./signals.ts";

/** The props of a replacement for a part. `children` is the standard part, to wrap or to ignore. */
export type PartProps<Name extends PartName> = Parts[Name] & { children: ReactNode };

export interface CopilotChatProps extends ChatOptions {
  className?: string | undefined;
  /** Replacements, by part. */
  components?: { [Name in PartName]?: ComponentType<PartProps<Name>> | undefined } | undefined;
}

export interface CopilotPanelProps extends CopilotChatProps, PanelOptions {
  /** The page beside or under the panel. It may as well be a sibling. */
  children?: ReactNode;
}

function useChat(layout: Layout, { className, children, ...options }: CopilotPanelProps): ReactNode {
  const client = useClientModel();
  const root = [className, options.classNames?.root].filter(Boolean).join(" ");
  const settings = useLatest({ ...options, classNames: { ...options.classNames, root } });
  const chat = useMemo(() => render(chatView(client, layout, () => settings.value)), [client, layout, settings]);
  return createElement(Fragment, null, children, chat);
}

/** A chat that fills its parent. */
export function CopilotChat(props: CopilotChatProps): ReactNode {
  return useChat("inline", props);
}

/** A chat along the side of the page, which makes room for it. */
export function CopilotSidebar(props: CopilotPanelProps): ReactNode {
  return useChat("sidebar", props);
}

/** A chat that opens from a button in the corner. */
export function CopilotPopup(props: CopilotPanelProps): ReactNode {
  return useChat("popup", props);
}
