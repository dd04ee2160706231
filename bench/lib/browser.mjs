// Chromium, kept to loopback, and its CPU counters.
import { chromium } from "playwright-core";
import { CHROMIUM_ARGS, findChromium } from "../../scripts/programs.mjs";

const args = [...CHROMIUM_ARGS, "--no-first-run", "--disable-sync"];

export const launch = () => chromium.launch({ executablePath: findChromium(), args });

export async function openPage(browser) {
  const page = await browser.newPage({ viewport: { width: 1000, height: 800 } });
  await page.route(
    (url) => url.hostname !== "127.0.0.1",
    (route) => route.abort(),
  );
  const cdp = await page.context().newCDPSession(page);
  const system = await browser.newBrowserCDPSession();
  await cdp.send("Performance.enable", { timeDomain: "threadTicks" });

  async function metrics() {
    const { metrics } = await cdp.send("Performance.getMetrics");
    const read = (name) => metrics.find((metric) => metric.name === name).value;
    return {
      cpuMs: read("TaskDuration") * 1000,
      layoutMs: (read("LayoutDuration") + read("RecalcStyleDuration")) * 1000,
      heapMb: read("JSHeapUsedSize") / 2 ** 20,
    };
  }

  // CPU ms by renderer process id. It includes workers, iframes and helper threads.
  async function renderers() {
    const { processInfo } = await system.send("SystemInfo.getProcessInfo");
    return new Map(
      processInfo.filter(({ type }) => type === "renderer").map(({ id, cpuTime }) => [id, cpuTime * 1000]),
    );
  }

  return { page, cdp, metrics, renderers };
}
