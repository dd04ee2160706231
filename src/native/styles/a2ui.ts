import type { Palette } from "./palette.ts";
import { CENTRED, heading, outlined, primary, ROW, type Rules, type Style, small } from "./rules.ts";

const PLACES = { start: "flex-start", center: "center", end: "flex-end" } as const;
const SPREADS = { spaceBetween: "space-between", spaceAround: "space-around", spaceEvenly: "space-evenly" } as const;

const ALIGNMENTS: Rules = Object.fromEntries(
  ["vt-a2-row", "vt-a2-column", "vt-a2-list"].flatMap((line) => [
    ...Object.entries(PLACES).map(([name, alignItems]) => [`${line}[align=${name}]`, { alignItems }]),
    ...Object.entries({ ...PLACES, ...SPREADS }).map(([name, justifyContent]) => [
      `${line}[justify=${name}]`,
      { justifyContent },
    ]),
  ]),
);

export function a2uiRules(palette: Palette): Rules {
  const { background, border, surface, danger, accent } = palette;
  const line: Style = { gap: 10, flexShrink: 1 };
  const square = (side: number): Style => ({ width: side, height: side, flexShrink: 0 });
  const wide: Style = { width: "100%", aspectRatio: 16 / 9 };
  const note: Style = { ...outlined(palette, 8), ...small(palette), borderStyle: "dashed", marginTop: 12, padding: 10 };
  return {
    ...ALIGNMENTS,
    "vt-a2-surface": { marginTop: 12, fontSize: 15, lineHeight: 21 },
    "vt-a2-broken": note,
    "vt-a2-building": note,
    "vt-a2-row": { ...line, flexDirection: "row", alignItems: "center" },
    "vt-a2-column": line,
    "vt-a2-list": line,
    "vt-a2-list[direction=horizontal]": { flexDirection: "row" },
    "vt-a2-card": { ...outlined(palette), flexShrink: 1, padding: 14, backgroundColor: background },
    "vt-a2-divider": { alignSelf: "stretch", minWidth: 1, minHeight: 1, backgroundColor: border },
    "vt-a2-tabs": { flexDirection: "row", gap: 18, borderBottomWidth: 1, borderColor: border },
    "vt-a2-tab": { paddingVertical: 9, borderBottomWidth: 2, borderColor: "transparent" },
    "vt-a2-tab[selected=true]": { borderColor: palette.primary, fontWeight: "500" },
    "vt-a2-dialog": { ...outlined(palette, 16), maxHeight: "90%", margin: 16, backgroundColor: background },
    "vt-a2-dialog-body": { padding: 20, paddingEnd: 44 },
    "vt-a2-close": { position: "absolute", top: 6, end: 6, zIndex: 1 },

    "vt-a2-text": { flexShrink: 1 },
    "vt-a2-h1": heading(27),
    "vt-a2-h2": heading(21),
    "vt-a2-h3": heading(17),
    "vt-a2-h4": heading(16),
    "vt-a2-h5": heading(15),
    "vt-a2-caption": small(palette),
    "vt-a2-hint": small(palette),
    "vt-a2-icon": { ...square(20), icon: 20 },
    "vt-a2-icon[icon=star]": { filled: true },
    "vt-a2-icon[icon=favorite]": { filled: true },
    "vt-a2-filled": { filled: true },
    "vt-a2-blocked": { ...ROW, ...CENTRED, ...small(palette), overflow: "hidden", backgroundColor: surface },
    "vt-a2-host": { flexShrink: 1 },
    "vt-a2-image": { flexShrink: 1, borderRadius: 8 },
    "vt-a2-avatar": { ...square(44), borderRadius: 22 },
    "vt-a2-smallFeature": square(80),
    "vt-a2-mediumFeature": wide,
    "vt-a2-largeFeature": wide,
    "vt-a2-header": { width: "100%", height: 180 },
    "vt-a2-video": { ...wide, borderRadius: 8 },
    "vt-a2-audio": { height: 44, borderRadius: 8 },

    "vt-a2-field": { flexDirection: "column", alignItems: "stretch", flexGrow: 1, flexShrink: 1, gap: 4 },
    "vt-a2-label": { ...ROW, justifyContent: "space-between", fontSize: 14, fontWeight: "500" },
    "vt-a2-reading": { ...small(palette), fontWeight: "400" },
    "vt-a2-errors": { ...small(palette), color: danger },
    "vt-a2-input": { ...outlined(palette, 8), minHeight: 42, paddingVertical: 9, paddingHorizontal: 10 },
    "vt-a2-input[invalid=true]": { borderColor: danger },
    "vt-a2-choice": { minHeight: 36 },
    "vt-a2-options[style=chips]": { ...ROW, flexWrap: "wrap" },
    "vt-a2-chip": { ...outlined(palette, 18), minHeight: 36, paddingHorizontal: 12 },
    "vt-a2-button": { ...outlined(palette, 8), ...CENTRED, minHeight: 42, paddingHorizontal: 14, fontWeight: "500" },
    "vt-a2-button[variant=primary]": primary(palette),
    "vt-a2-button[variant=borderless]": { borderWidth: 0, color: accent },
  };
}
