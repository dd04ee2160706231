/** @jsxRuntime automatic */
/** @jsxImportSource react */
import { type ReactNode, useContext } from "react";
import { Image, type ImageResizeMode, type ImageStyle, Pressable, Text, View } from "react-native";
import { Path, Svg } from "react-native-svg";
import { iconNamed } from "../a2ui/components/icons.ts";
import type { ElementNode } from "../view/nodes.ts";
import { LookContext, useLook } from "./look.ts";
import { accessibilityOf, type ElementProps } from "./nodes.ts";
import { PLATFORM } from "./provider.ts";
import { textStyle } from "./styles/sheet.ts";

export function Box({ node, children }: Omit<ElementProps, "render">): ReactNode {
  const { box, look } = useLook(node);
  return (
    <View style={box} {...accessibilityOf(node)}>
      <LookContext value={look}>{children}</LookContext>
    </View>
  );
}

/** A string, which on React Native must be within a `Text`. */
export function Words({ children }: { children: ReactNode }): ReactNode {
  const { isInText, inherited } = useContext(LookContext);
  return isInText ? children : <Text style={[textStyle(inherited), { flexShrink: 1 }]}>{children}</Text>;
}

export function Phrase({ node, children }: ElementProps): ReactNode {
  const { box, look } = useLook(node, { isInText: true });
  const href = node.attributes.href as string | undefined;
  const role = href ? "link" : /^h\d$/.test(node.tag) ? "heading" : undefined;
  const onPress = href ? () => PLATFORM.openLink(href) : undefined;
  return (
    <Text selectable role={role} style={[textStyle(look.inherited), box]} onPress={onPress}>
      <LookContext value={look}>{node.tag === "br" ? "\n" : children}</LookContext>
    </Text>
  );
}

export function Button({ node, children }: Omit<ElementProps, "render">): ReactNode {
  const { box, look } = useLook(node);
  const { onClick, disabled } = node.attributes;
  const onPress = () => {
    onClick?.();
    look.onPress?.();
  };
  return (
    <Pressable
      role="button"
      {...accessibilityOf(node)}
      disabled={Boolean(disabled)}
      style={({ pressed }) => [box, pressed && { opacity: 0.6 }]}
      onPress={onPress}
    >
      <LookContext value={look}>{children}</LookContext>
    </Pressable>
  );
}

export function Icon({ node }: ElementProps): ReactNode {
  const { icon: size = 18, color, filled } = useContext(LookContext).inherited;
  const stroke = { stroke: color, strokeWidth: 1.8, strokeLinecap: "round", strokeLinejoin: "round" } as const;
  return (
    <Svg width={size} height={size} viewBox="0 0 24 24" aria-hidden>
      <Path d={String((node.children[0] as ElementNode).attributes.d)} fill={filled ? color : "none"} {...stroke} />
    </Svg>
  );
}

const FITS: Record<string, ImageResizeMode> = { cover: "cover", fill: "stretch", none: "center" };

export function Picture({ node }: ElementProps): ReactNode {
  const { src, alt, style } = node.attributes as { src?: string; alt?: string; style?: { objectFit?: string } };
  const resizeMode = FITS[style?.objectFit ?? ""] ?? "contain";
  return <Image source={{ uri: src }} alt={alt} resizeMode={resizeMode} style={useLook(node).box as ImageStyle} />;
}

/** React Native has no player, so the system's plays it. */
export function Media({ node, render }: ElementProps): ReactNode {
  const { src, class: classes, "aria-label": name = node.tag } = node.attributes;
  const onClick = () => PLATFORM.openLink(String(src));
  const attributes = { class: `vt-a2-blocked ${classes}`, "aria-label": name, onClick };
  return <Button node={{ ...node, attributes }}>{render(iconNamed("play"))}</Button>;
}
