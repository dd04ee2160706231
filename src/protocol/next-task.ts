/** Resolves in a later task. A hidden tab holds timers back, so a page uses a message. */
export function nextTask(): Promise<void> {
  if (!globalThis.document) return new Promise((resolve) => setTimeout(resolve));
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(null);
  });
}
