import script from "./outer.ts?script";

const STYLE = "html,body,iframe{display:block;width:100%;height:100%;margin:0;border:0;overflow:hidden}";

/** The outer frame's document. It is the same for all content, which reaches it in a message. */
export const OUTER_PAGE: string = `<!doctype html><meta charset="utf-8"><meta name="color-scheme" content="light dark"><meta name="referrer" content="no-referrer"><meta http-equiv="x-dns-prefetch-control" content="off"><title>Frame</title><style>${STYLE}</style><body><script>${script}</script>`;
