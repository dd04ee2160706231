const PLAIN = "txt log ini toml yaml yml xml html css js jsx ts tsx py rb go rs java c h cpp cs sh sql";

/** Text goes by its extension, since systems disagree: Windows calls a CSV an Excel file, and `.ts` a video. */
const TEXT = new Map([
  ["csv", "text/csv"],
  ["tsv", "text/tab-separated-values"],
  ["md", "text/markdown"],
  ["json", "application/json"],
  ...PLAIN.split(" ").map((extension) => [extension, "text/plain"] as const),
]);

export const DEFAULT_ACCEPT = [
  "image/png,image/jpeg,image/gif,image/webp,audio/*,application/pdf,text/*",
  ...TEXT.keys(),
].join(",.");

export function mimeTypeOf({ name, type }: File): string {
  return TEXT.get(/\.(\w+)$/.exec(name.toLowerCase())?.[1] ?? "") ?? (type || "application/octet-stream");
}

/** `accept` is written as for an `<input>`, which does not enforce it, and never sees what is pasted or dropped. */
export function isAccepted(file: File, accept: string): boolean {
  const mimeType = mimeTypeOf(file);
  return accept
    .toLowerCase()
    .split(",")
    .map((rule) => rule.trim())
    .some((rule) =>
      rule.startsWith(".")
        ? file.name.toLowerCase().endsWith(rule)
        : [mimeType, mimeType.replace(/\/.*/, "/*"), "*/*"].includes(rule),
    );
}
