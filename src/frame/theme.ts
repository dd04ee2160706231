/** The chat's look, resolved to values that mean the same in another document. */
export interface Theme {
  scheme: "light" | "dark";
  values: Record<keyof typeof CARRIERS, string>;
}

/** The property of `.vt-theme-probe` that each value is set on, for the browser to resolve. */
const CARRIERS = {
  foreground: "color",
  background: "background-color",
  muted: "border-top-color",
  border: "border-right-color",
  surface: "border-bottom-color",
  accent: "border-left-color",
  danger: "outline-color",
  radius: "border-top-left-radius",
  font: "font-family",
};

/** Calls `listener` with the theme at `host`, now and whenever it changes. Returns a function that stops it. */
export function watchTheme(host: HTMLElement, listener: (theme: Theme) => void): () => void {
  const probe = Object.assign(document.createElement("span"), { className: "vt-theme-probe" });
  let last = "";
  const read = () => {
    const style = getComputedStyle(probe);
    const values = Object.fromEntries(
      Object.entries(CARRIERS).map(([name, property]) => [name, style.getPropertyValue(property)]),
    );
    const lightness = Number(/[\d.]+/.exec(style.caretColor));
    const theme = { scheme: lightness < 0.5 ? "dark" : "light", values } as Theme;
    if (last !== JSON.stringify(theme)) listener(theme);
    last = JSON.stringify(theme);
  };
  // The probe has a transition, which tells of a change whatever caused it: a class, a media query or a variable.
  probe.addEventListener("transitionend", read);
  host.append(probe);
  read();
  return () => probe.remove();
}
