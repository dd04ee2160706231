/** @jsxRuntime automatic */
/** @jsxImportSource react */
import { type ReactNode, useMemo } from "react";
import { type StyleProp, useColorScheme, View, type ViewStyle } from "react-native";
import { chatView } from "../chat/chat.tsx";
import { pageSurfaceView, type SurfaceOptions } from "../chat/page-surface.tsx";
import type { CopilotChatProps as WebProps } from "../react/chat.ts";
import { useClientModel } from "../react/provider.ts";
import { useLatest } from "../react/signals.ts";
import type { ViewNode } from "../view/nodes.ts";
import { type Look, LookContext } from "./look.ts";
import { render } from "./render.ts";
import { type Colors, PALETTES } from "./styles/palette.ts";

export interface LookProps {
  /** Default: the device's. */
  theme?: "light" | "dark" | undefined;
  colors?: Partial<Colors> | undefined;
  style?: StyleProp<ViewStyle>;
}

export interface CopilotChatProps
  extends LookProps,
    Pick<WebProps, "agentId" | "threadId" | "locale" | "labels" | "commands" | "suggestions" | "components"> {}

function Root({ theme, colors, style, node }: LookProps & { node: ViewNode }): ReactNode {
  const device = useColorScheme();
  const scheme = theme ?? (device === "dark" ? "dark" : "light");
  // The colours may be written inline, so they are compared as text.
  const look = useMemo((): Look => {
    const palette = { ...PALETTES[scheme], ...colors };
    return { palette, inherited: { color: palette.foreground, fontSize: 16, lineHeight: 24 } };
  }, [scheme, JSON.stringify(colors)]);
  return (
    <View style={style}>
      <LookContext value={look}>{render(node)}</LookContext>
    </View>
  );
}

/** A chat that fills its parent. */
export function CopilotChat({ theme, colors, style, ...options }: CopilotChatProps): ReactNode {
  const client = useClientModel();
  const { locale = Intl.DateTimeFormat().resolvedOptions().locale } = options;
  const settings = useLatest({ ...options, locale, threads: false, attachments: false, dictation: false } as const);
  const node = useMemo(() => chatView(client, "inline", () => settings.value), [client, settings]);
  return <Root theme={theme} colors={colors} style={[{ flex: 1 }, style]} node={node} />;
}

/** Shows the A2UI surface with this `id` here instead of in the chat, and tells the model that the place exists. */
export function A2UISurface({ theme, colors, style, ...options }: SurfaceOptions & LookProps): ReactNode {
  const client = useClientModel();
  const settings = useLatest(options);
  const node = useMemo(() => pageSurfaceView(client, () => settings.value), [client, settings]);
  return <Root theme={theme} colors={colors} style={style} node={node} />;
}
