import type { Palette } from "./palette.ts";
import { heading, MONO, outlined, ROW, type Rules, type Style, small } from "./rules.ts";

const SYNTAX = {
  keyword: { light: "#993373", dark: "#dc76b7" },
  string: { light: "#146d3a", dark: "#64bd8b" },
  added: { light: "#146d3a", dark: "#64bd8b" },
  class: { light: "#98500f", dark: "#e49c5b" },
  property: { light: "#255eb5", dark: "#68a1f8" },
  entity: { light: "#6c49af", dark: "#b08df3" },
  removed: { light: "#ab2d32", dark: "#ee7176" },
  comment: { light: "#616161", dark: "#a0a0a0" },
};

export function markdownRules(palette: Palette): Rules {
  const { border, surface, muted, accent, scheme } = palette;
  const cell: Style = { flex: 1, paddingVertical: 6, paddingEnd: 10, fontSize: 15 };
  return {
    ...Object.fromEntries(Object.entries(SYNTAX).map(([kind, colors]) => [`vt-md-${kind}`, { color: colors[scheme] }])),
    "vt-assistant": { marginTop: 12 },
    "vt-markdown": { gap: 10 },
    "vt-md-heading": heading(16),
    "vt-md-h1": heading(23),
    "vt-md-h2": heading(20),
    "vt-md-h3": heading(17),
    "vt-md-strong": { fontWeight: "600" },
    "vt-md-em": { fontStyle: "italic" },
    "vt-md-del": { textDecorationLine: "line-through" },
    "vt-md-code": { ...MONO, backgroundColor: surface },
    "vt-md-link": { color: accent, textDecorationLine: "underline" },
    "vt-md-rule": { height: 1, backgroundColor: border },
    "vt-md-quote": { gap: 10, paddingStart: 12, borderStartWidth: 3, borderColor: border, color: muted },
    "vt-md-list": { gap: 4 },
    "vt-md-image": { width: 260, height: 180, borderRadius: 8 },
    "vt-md-blocked": { ...ROW, ...outlined(palette, 8), ...small(palette), padding: 6 },
    tr: { flexDirection: "row", borderBottomWidth: 1, borderColor: border },
    label: ROW,
    "vt-md-th": { ...cell, fontWeight: "600" },
    "vt-md-td": cell,
    "vt-md-center": { textAlign: "center" },
    "vt-md-right": { textAlign: "right" },
    "vt-code-block": { borderRadius: 10, backgroundColor: surface },
    "vt-code-header": { ...ROW, ...small(palette), justifyContent: "space-between", minHeight: 32, paddingStart: 12 },
    "vt-md-pre": { ...MONO, paddingHorizontal: 12, paddingBottom: 8 },
  };
}
