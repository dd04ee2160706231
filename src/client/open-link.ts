import type { Connection } from "./connection.ts";

/** Opens an address that has been checked, outside the app. */
export function openLink({ platform }: Connection, href: string): void {
  if (platform) platform.openLink(href);
  else open(href, "_blank", "noopener,noreferrer");
}
