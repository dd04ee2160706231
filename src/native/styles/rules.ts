import { Platform, type TextStyle } from "react-native";
import { type Palette, RADIUS } from "./palette.ts";

/** `icon` is the size of the icons within, and `filled` says whether they are solid. */
export type Style = TextStyle & { icon?: number; filled?: boolean };

/** By tag, by class, or by class and the value of a `data-` or `aria-` attribute, as in `vt-a2-button[variant=primary]`. */
export type Rules = Record<string, Style>;

export const ROW: Style = { flexDirection: "row", alignItems: "center", gap: 8 };
export const CENTRED: Style = { alignItems: "center", justifyContent: "center" };
export const MONO: Style = {
  fontFamily: Platform.OS === "ios" ? "Menlo" : "monospace",
  fontSize: 13.5,
  lineHeight: 20,
};

export const outlined = ({ border }: Palette, borderRadius = RADIUS): Style => ({
  borderWidth: 1,
  borderColor: border,
  borderRadius,
});
export const small = ({ muted }: Palette): Style => ({ color: muted, fontSize: 14, lineHeight: 20, icon: 16 });
export const heading = (fontSize: number): Style => ({ fontSize, lineHeight: fontSize * 1.3, fontWeight: "600" });
export const primary = (palette: Palette): Style => ({
  backgroundColor: palette.primary,
  borderColor: palette.primary,
  color: palette.onPrimary,
});
