// Runs in the outer frame. It takes on the policy, makes the inner frame, which inherits it, and relays messages.
// One frame would not do: a page may navigate itself whatever its own policy says, but not against its parent's.
import { PROXY_PREFIX, PROXY_READY, RESOURCE_READY, type Resource } from "./handshake.ts";

let inner: HTMLIFrameElement | undefined;

function show({ html, sandbox, policy, allow }: Resource): void {
  document.head.append(
    Object.assign(document.createElement("meta"), { httpEquiv: "Content-Security-Policy", content: policy }),
  );
  inner = document.createElement("iframe");
  Object.assign(inner, { sandbox, allow, title: "Content", srcdoc: html });
  document.body.append(inner);
}

addEventListener("message", ({ source, data, ports }) => {
  const isOurs = typeof data?.method === "string" && data.method.startsWith(PROXY_PREFIX);
  if (source === parent && parent !== window) {
    if (!isOurs) inner?.contentWindow?.postMessage(data, "*", [...ports]);
    else if (data.method === RESOURCE_READY && !inner) show(data.params);
  } else if (source && source === inner?.contentWindow && !isOurs) parent.postMessage(data, "*", [...ports]);
});

parent.postMessage({ jsonrpc: "2.0", method: PROXY_READY, params: {} }, "*");
