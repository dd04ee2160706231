/** The colours of a native chat, with the names of the CSS variables. */
export interface Colors {
  background: string;
  foreground: string;
  muted: string;
  border: string;
  surface: string;
  accent: string;
  danger: string;
  primary: string;
  onPrimary: string;
}

export interface Palette extends Colors {
  scheme: "light" | "dark";
}

export const PALETTES: Record<Palette["scheme"], Palette> = {
  light: {
    scheme: "light",
    background: "#ffffff",
    foreground: "#171717",
    muted: "#666666",
    border: "#e1e1e1",
    surface: "#f2f2f2",
    accent: "#3f53be",
    danger: "#b33730",
    primary: "#171717",
    onPrimary: "#ffffff",
  },
  dark: {
    scheme: "dark",
    background: "#121212",
    foreground: "#eaeaea",
    muted: "#a1a1a1",
    border: "#2e2e2e",
    surface: "#1e1e1e",
    accent: "#7a8ff9",
    danger: "#ee726b",
    primary: "#eaeaea",
    onPrimary: "#121212",
  },
};

export const RADIUS = 12;

/** A palette with a surface's own colour, given as `#rrggbb`. */
export function withPrimary(palette: Palette, primary: string): Palette {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map((at) => Number.parseInt(primary.slice(at, at + 2), 16));
  return { ...palette, primary, onPrimary: 0.3 * red + 0.59 * green + 0.11 * blue > 150 ? "#000000" : "#ffffff" };
}
