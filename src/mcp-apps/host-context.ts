import type { Frame, Size } from "../frame/frame.ts";
import type { Theme } from "../frame/theme.ts";
import { type JsonObject, jsonEqual } from "../protocol/json.ts";
import { MAX_HEIGHT } from "./height.ts";

export type DisplayMode = "inline" | "fullscreen";

/** What an app is told of the device, which does not change. */
export function deviceContext({ platform, locale, touch, hover, canFillScreen }: Frame["device"]): JsonObject {
  return {
    platform,
    locale,
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    deviceCapabilities: { touch, hover },
    availableDisplayModes: canFillScreen ? ["inline", "fullscreen"] : ["inline"],
  };
}

/** The chat's look under the specification's names. An app keeps its own values for the rest. */
export function themeContext({ scheme, values }: Theme): JsonObject {
  const { foreground, background, muted, border, surface, accent, danger, radius, font } = values;
  const variables = {
    "--color-background-primary": background,
    "--color-background-secondary": surface,
    "--color-background-tertiary": border,
    "--color-background-inverse": foreground,
    "--color-text-primary": foreground,
    "--color-text-secondary": muted,
    "--color-text-tertiary": muted,
    "--color-text-inverse": background,
    "--color-text-info": accent,
    "--color-text-danger": danger,
    "--color-border-primary": border,
    "--color-border-secondary": border,
    "--color-border-tertiary": surface,
    "--color-border-info": accent,
    "--color-border-danger": danger,
    "--color-ring-primary": accent,
    "--color-ring-danger": danger,
    "--font-sans": font,
    "--border-radius-sm": `calc(${radius} / 3)`,
    "--border-radius-md": `calc(${radius} / 2)`,
    "--border-radius-lg": `calc(${radius} / 1.5)`,
    "--border-radius-xl": radius,
  };
  return { theme: scheme, styles: { variables } };
}

/** Inline, the height is the app's to choose. It is not told back, so that neither side answers the other for ever. */
export function layoutContext(displayMode: DisplayMode, { width, height }: Size): JsonObject {
  const vertical = displayMode === "inline" ? { maxHeight: MAX_HEIGHT } : { height };
  return { displayMode, containerDimensions: { width, ...vertical } };
}

/** The fields of `now` that differ from `before`, if any do. */
export function changesIn(now: JsonObject, before: JsonObject): JsonObject | undefined {
  const changes = Object.entries(now).filter(([name, value]) => !jsonEqual(value, before[name]));
  return changes.length ? Object.fromEntries(changes) : undefined;
}
