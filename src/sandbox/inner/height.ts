const RETRY_MS = 150;

/**
 * Reports the document's height whenever it changes. Returns a function that checks now, for a frame that is off
 * screen, where observers do not run.
 */
export function followHeight(report: (pixels: number) => void): () => void {
  let reported = 0;
  let viewport = innerHeight;
  let retried = false;
  let retry: ReturnType<typeof setTimeout> | undefined;

  const current = () => Math.ceil(document.documentElement.getBoundingClientRect().height);
  const send = () => {
    const height = current();
    if (height !== reported) report(height);
    reported = height;
  };

  // Content sized in `vh` changes because the frame did, and following it would never end. So a change that comes with
  // one of the viewport waits for the next that does not, or else gets one late report, in case it was a coincidence.
  new ResizeObserver(() => {
    const isEcho = innerHeight !== viewport;
    viewport = innerHeight;
    clearTimeout(retry);
    if (!isEcho) send();
    else if (!retried) retry = setTimeout(send, RETRY_MS);
    retried = isEcho;
  }).observe(document.documentElement);

  // A resize that changed nothing must not make the next real change look like its echo.
  addEventListener("resize", () => {
    if (current() === reported) viewport = innerHeight;
  });
  return send;
}
