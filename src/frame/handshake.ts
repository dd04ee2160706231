// The outer page speaks as the sandbox proxy of MCP Apps does, so one page serves both modes, on any origin.
export const PROXY_PREFIX = "ui/notifications/sandbox-";
export const PROXY_READY = `${PROXY_PREFIX}proxy-ready`;
export const RESOURCE_READY = `${PROXY_PREFIX}resource-ready`;

/** The `sandbox` of both frames. Forms are allowed so that `submit` fires; the policy keeps them from going anywhere. */
export const OPAQUE = "allow-scripts allow-forms";

export interface Resource {
  html: string;
  sandbox: string;
  policy: string;
  allow: string;
}
