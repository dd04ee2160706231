// Times what the race does not, through each framework, at a usual size and at ten times that.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { fromRoot } from "../lib/contestants.mjs";
import { percentile, printTable } from "../lib/report.mjs";
import { bundleApp, withPage } from "./harness.mjs";
import { agent, called, history, times } from "./threads.mjs";

const APPS = { react: "react.jsx", vue: "vue.js", angular: "angular.js", element: "element.js" };

/** Resolves once the last match of a selector has a text. It looks only at the end of a thread, since it is timed too. */
const until = (page, selector, text) =>
  page.evaluate(
    async ([selector, text]) => {
      const parts = () => [...(document.querySelector(".vt-messages")?.children ?? [])];
      const near = () => (selector === "h3" ? parts().slice(0, 3) : parts().slice(-3));
      while (
        !near()
          .flatMap((part) => [...part.querySelectorAll(selector)])
          .at(-1)
          ?.textContent.includes(text)
      )
        await new Promise((resolve) => setTimeout(resolve, 10));
    },
    [selector, text],
  );
const show = (page, threadId) =>
  page.evaluate((threadId) => Promise.resolve(window.show({ chat: { threadId } })).then(() => {}), threadId);
const frame = (page) => page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));

async function say(page, words) {
  await page.fill("textarea", words);
  await page.press("textarea", "Enter");
}

async function inFrames(page, count, text) {
  const has = (each) =>
    each.evaluate((text) => document.querySelector("p")?.textContent.includes(text), text).catch(() => false);
  while ((await Promise.all(page.frames().slice(1).map(has))).filter(Boolean).length < count)
    await page.waitForTimeout(100);
}

const edited = (size, name, args, change) => [
  ...called("c", name, args, { id: "ui-1", status: "rendered" }),
  ...times(size, (i) =>
    called(`e${i}`, "update_ui", { id: "ui-1", ...change(i) }, { id: "ui-1", status: "updated" }),
  ).flat(),
];

/** Draws all of a thread, a step at a time. */
const scrollToTop = (page) =>
  page.evaluate(async () => {
    while (document.querySelector(".vt-earlier")) {
      document.querySelector(".vt-earlier").click();
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    }
  });

/** Each prepares a page, and returns the work to time. That may return a figure of its own, in place of the CPU's. */
const CASES = {
  "open messages": [
    500,
    async ({ page, seed }, size) => {
      await seed("t", history(size, "Last"));
      return () => show(page, "t").then(() => until(page, "h1", "Last"));
    },
  ],
  "scroll to the first of messages": [
    500,
    async ({ page, seed }, size) => {
      await seed("t", history(size, "Last"));
      await show(page, "t").then(() => until(page, "h1", "Last"));
      return () => scrollToTop(page);
    },
  ],
  "stream below messages, all drawn": [
    500,
    async ({ page, seed }, size) => {
      await seed("t", history(size, "Last"));
      await show(page, "t").then(() => until(page, "h1", "Last"));
      await scrollToTop(page);
      return () => say(page, "stream 200 10").then(() => until(page, "h2", "Done"));
    },
  ],
  "switch 10 times between threads of messages": [
    500,
    async ({ page, seed }, size) => {
      for (const name of ["A", "B"]) await seed(name, history(size, name));
      await show(page);
      return async () => {
        for (const threadId of "ABABABABAB") {
          await page.evaluate((threadId) => void window.client.switchThread({ threadId }), threadId);
          await until(page, "h1", threadId);
        }
      };
    },
  ],
  "key to paint, p95, at a quarter of the speed, in a reply of words": [
    2000,
    async ({ page, cdp }, size) => {
      await show(page);
      await page.evaluate(() => {
        window.delays = [];
        const painted = ({ timeStamp }) =>
          requestAnimationFrame(() => setTimeout(() => window.delays.push(performance.now() - timeStamp)));
        addEventListener("keydown", painted);
      });
      await say(page, `stream ${size} 0`).then(() => until(page, "h2", "Done"));
      await say(page, "stream 1000 5");
      await cdp.send("Emulation.setCPUThrottlingRate", { rate: 4 });
      return async () => {
        await page.evaluate(() => window.delays.splice(0));
        await page.keyboard.type("The quick brown fox jumps over the lazy dog.", { delay: 60 });
        return percentile(await page.evaluate(() => window.delays), 0.95);
      };
    },
  ],
  "mount and send with tools": [
    20,
    ({ page }, size) =>
      async () => {
        await page.evaluate(async (size) => {
          const parameters = { type: "object", properties: { text: { type: "string" } } };
          await window.show({
            tools: Array.from({ length: size }, (_, i) => ({ name: `tool${i}`, parameters, handler() {} })),
          });
        }, size);
        await say(page, "Hello").then(() => until(page, "h2", "Done"));
      },
  ],
  "open live frames, and stream below": [
    5,
    async ({ page, seed }, size) => {
      const ui = {
        html: "<p>Starting</p>",
        jsExpressions: ['setInterval(() => (document.querySelector("p").textContent = "Live " + Date.now()), 500)'],
      };
      await seed(
        "t",
        times(size, (i) =>
          called(`c${i}`, "generateSandboxedUi", ui, { id: `ui-${i + 1}`, status: "rendered" }),
        ).flat(),
      );
      return async () => {
        await show(page, "t").then(() => inFrames(page, size, "Live"));
        await say(page, "stream 200 10").then(() => until(page, "h2", "Done"));
      };
    },
  ],
  "open a component after edits": [
    100,
    async ({ page, seed }, size) => {
      await seed(
        "t",
        edited(size, "card", { title: "0" }, (i) => ({ set: [{ path: "/title", value: `Edit ${i + 1}.` }] })),
      );
      return async () => {
        await show(page, "t").then(() => until(page, ".vt-edit", "Undo"));
        await page.evaluate(() => document.querySelector(".vt-edit-show").click());
        await until(page, "h3", `Edit ${size}.`);
      };
    },
  ],
  "open a sandbox after edits": [
    100,
    async ({ page, seed }, size) => {
      const html = `<p>Edit 0.</p>${"<p>Some more of the page.</p>".repeat(1000)}`;
      await seed(
        "t",
        edited(size, "generateSandboxedUi", { html }, (i) => ({
          replace: [{ in: "html", find: `Edit ${i}.`, with: `Edit ${i + 1}.` }],
        })),
      );
      return async () => {
        await show(page, "t").then(() => until(page, ".vt-edit", "Undo"));
        await page.evaluate(() => document.querySelector(".vt-edit-show").click());
        await inFrames(page, 1, `Edit ${size}.`);
      };
    },
  ],
  "attach and send megabytes": [
    2,
    async ({ page }, size) => {
      const path = fromRoot("results/attachment.pdf");
      writeFileSync(path, Buffer.alloc(size * 1e6, "%PDF-1.7 "));
      await page.evaluate(async () => void (await window.show({ chat: { attachments: { maxSize: 21e6 } } })));
      return async () => {
        await page.setInputFiles("[type=file]", path);
        await page.click(".vt-send:enabled");
        await until(page, "h2", "Done");
      };
    },
  ],
  "kB left after mounts": [
    100,
    async ({ page, seed, cdp, metrics }, size) => {
      await seed("t", [
        ...called("c", "card", { title: "Card" }, { id: "ui-1", status: "rendered" }),
        ...history(2, "Last"),
      ]);
      async function cycle(count) {
        await page.evaluate(async (count) => {
          for (let n = 0; n < count; n++) {
            const unmount = await window.show({ chat: { threadId: "t" } });
            while (!document.querySelector("h1")) await new Promise((resolve) => setTimeout(resolve));
            await unmount();
            await new Promise((resolve) => setTimeout(resolve));
          }
        }, count);
        for (const _ of [1, 2]) await frame(page).then(() => cdp.send("HeapProfiler.collectGarbage"));
        return { ...(await metrics()), ...(await cdp.send("Memory.getDOMCounters")) };
      }
      // Compiled code is on the heap too, and is still growing before this many.
      const before = await cycle(200);
      return async () => {
        const after = await cycle(size);
        // The stream that follows the thread comes and goes, with a few listeners of its own.
        if (after.nodes > before.nodes || after.jsEventListeners > before.jsEventListeners + 5)
          throw new Error(
            `Leaked ${after.nodes - before.nodes} nodes, ${after.jsEventListeners - before.jsEventListeners} listeners`,
          );
        return (after.heapMb - before.heapMb) * 1024;
      };
    },
  ],
};

async function time(opened, prepare, size) {
  const { page, cdp, metrics } = opened;
  const work = await prepare(opened, size);
  if (process.env.PROFILE) await cdp.send("Profiler.enable").then(() => cdp.send("Profiler.start"));
  const before = await metrics();
  const figure = await work();
  await frame(page);
  const cpuMs = (await metrics()).cpuMs - before.cpuMs;
  if (process.env.PROFILE)
    writeFileSync(process.env.PROFILE, JSON.stringify((await cdp.send("Profiler.stop")).profile));
  return Math.round(figure ?? cpuMs);
}

const text = (value) => ({ type: "string", default: value });
const { values } = parseArgs({
  options: { apps: text(Object.keys(APPS).join()), cases: text(""), scales: text("1,10") },
});
const names = values.apps.split(",");
const bundles = await Promise.all(names.map((name) => bundleApp(APPS[name])));
const rows = [];
for (const [title, [usual, prepare]] of Object.entries(CASES).filter(([title]) => title.match(values.cases))) {
  const sizes = values.scales.split(",").map((scale) => scale * usual);
  const row = [title, sizes.join(" / ")];
  for (const files of bundles) {
    const figures = [];
    const options = { agents: { default: agent }, openGenerativeUI: true };
    for (const size of sizes)
      figures.push(
        await withPage(files, options, (opened) => time(opened, prepare, size)).catch(
          ({ message }) => `FAILED: ${message.split("\n")[0]}`,
        ),
      );
    row.push(figures.join(" / "));
  }
  console.error(row.join(" | "));
  rows.push(row);
}
printTable(["main-thread CPU ms, unless it says otherwise", "size", ...names], rows);
