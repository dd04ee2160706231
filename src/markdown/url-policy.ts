/** The address to link to, if it is http, https, mailto or tel. A relative one would point into the host app. */
export function linkUrl(address: string): string | undefined {
  const url = parse(address);
  return url && /^(https?|mailto|tel):$/.test(url.protocol) ? url.href : undefined;
}

/** The address of an image that may be offered at all, which takes http or https. */
export function imageUrl(address: string): string | undefined {
  const href = linkUrl(address);
  return href?.startsWith("http") ? href : undefined;
}

/** The host that an `imageUrl` would contact, unless its origin may be contacted unasked. */
export function blockedHost(src: string, allowOrigins: readonly string[]): string | undefined {
  const { origin, host } = new URL(src);
  return allowOrigins.some((allowed) => parse(allowed)?.origin === origin) ? undefined : host;
}

/** Judging the parsed form leaves no room for a spelling that a browser reads differently. */
function parse(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}
