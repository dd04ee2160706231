/** A file and its imports, bundled into the text of one script. See scripts/inline-script.mjs. */
declare module "*?script" {
  const text: string;
  export default text;
}
