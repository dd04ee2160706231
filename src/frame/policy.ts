/** The origins that framed content may reach, as an MCP App's resource declares them. */
export interface FrameDomains {
  connectDomains?: readonly string[] | undefined;
  resourceDomains?: readonly string[] | undefined;
  frameDomains?: readonly string[] | undefined;
  baseUriDomains?: readonly string[] | undefined;
}

export const DOMAIN_LISTS: readonly (keyof FrameDomains)[] = [
  "connectDomains",
  "resourceDomains",
  "frameDomains",
  "baseUriDomains",
];

/** An origin, perhaps with wildcard subdomains or a path. Anything else could add a keyword or a directive. */
const SOURCE = /^(https?|wss?):\/\/((\*\.[\w-]+\.)?[\w-]+(\.[\w-]+)*|\[[\da-f:]+\])(:(\d+|\*))?(\/[\w\-./%~@]*)?$/i;

export function isSource(domain: unknown): domain is string {
  return typeof domain === "string" && SOURCE.test(domain);
}

/** A Content-Security-Policy that allows inline code and data, and no network but `domains`. */
export function contentPolicy(domains: FrameDomains): string {
  const list = (given: unknown) => (Array.isArray(given) ? given.filter(isSource) : []);
  const resources = list(domains.resourceDomains);
  const local = ["data:", "blob:", ...resources];
  // Never 'self': on a page that the runtime serves, that would be the app's own server.
  const directives = {
    "default-src": [],
    "script-src": ["'unsafe-inline'", ...resources],
    "style-src": ["'unsafe-inline'", ...resources],
    "img-src": local,
    "font-src": local,
    "media-src": local,
    "connect-src": list(domains.connectDomains),
    "frame-src": list(domains.frameDomains),
    "base-uri": list(domains.baseUriDomains),
    "form-action": [],
  };
  return Object.entries(directives)
    .map(([name, sources]) => `${name} ${sources.join(" ") || "'none'"}`)
    .join("; ");
}
