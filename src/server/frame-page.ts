import { OPAQUE } from "../frame/handshake.ts";
import { OUTER_PAGE } from "../frame/outer-page.ts";

/** Serves the outer frame, for hosts whose own policy a `srcdoc` could not run under. It holds nothing private. */
export function framePage({ headers, url }: Request, sandboxOrigin: string | undefined): Response {
  // Whoever embeds this page chooses what runs in it, so it must never have the app's origin. The header sees to that.
  const isSpareOrigin =
    sandboxOrigin !== undefined && new URL(sandboxOrigin).host === (headers.get("host") ?? new URL(url).host);
  return new Response(OUTER_PAGE, {
    headers: {
      "content-type": "text/html; charset=utf-8",
      "content-security-policy": `sandbox ${OPAQUE}${isSpareOrigin ? " allow-same-origin" : ""}`,
      "cache-control": "max-age=600",
    },
  });
}
