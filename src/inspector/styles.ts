/** For a shadow root, so that the inspector and the page leave each other alone. */
export const STYLES = `
:host { all: initial; color-scheme: dark; }
* { box-sizing: border-box; }
.launcher, .panel { position: fixed; z-index: 2147483000; background: #17181c; color: #e4e5ea; font: 13px/1.5 system-ui, sans-serif; direction: ltr; }
.launcher { top: 0; left: 50%; translate: -50%; padding: 3px 10px; border-top: 0; border-radius: 0 0 8px 8px; font-size: 12px; }
.panel { inset: auto auto 0 0; display: flex; flex-direction: column; width: min(760px, 100vw); height: min(460px, 70dvh);
  border: 1px solid #34363f; border-radius: 0 10px 0 0; box-shadow: 0 0 40px rgb(0 0 0 / 0.3); }
.bar { display: flex; flex: none; gap: 4px; padding: 6px 8px; overflow: auto hidden; border-bottom: 1px solid #2a2c33; scrollbar-width: none; }
button, input, select { padding: 4px 9px; border: 1px solid #34363f; border-radius: 6px; background: #1f2026; color: inherit; font: inherit; white-space: nowrap; }
button { cursor: pointer; }
input { flex: 1; min-width: 80px; }
input::placeholder { color: #a2a5b3; }
select { max-width: 30%; }
:focus-visible { outline: 2px solid #8fa2ff; outline-offset: -2px; }
.tab { border-color: transparent; background: none; color: #a2a5b3; }
.tab[aria-pressed="true"] { background: #2c2e37; color: #fff; }
.rows { flex: 1; overflow: auto; font: 12px/1.6 ui-monospace, Menlo, Consolas, monospace; }
.line { display: flex; gap: 12px; width: 100%; padding: 3px 12px; border: 0; border-radius: 0; background: none; text-align: start; }
.row:is(:hover, :has(pre)) { background: #1f2026; }
.line > * { overflow: hidden; text-overflow: ellipsis; }
.title { flex: none; max-width: 70%; color: #a9b8ff; }
.preview { flex: 1; }
.aside { flex: none; color: #a2a5b3; }
pre { margin: 0; padding: 4px 12px 10px 24px; font: inherit; white-space: pre-wrap; overflow-wrap: anywhere; }
p { margin: 10px 12px; color: #a2a5b3; }
`;
