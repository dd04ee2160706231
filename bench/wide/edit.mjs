// Times a one-word edit of a 30 kB sandboxed UI, from the agent's last event to the change in the frame's DOM.
import { percentile } from "../lib/report.mjs";
import { bundleApp, withPage } from "./harness.mjs";

const EDITS = 40;
const SIZE = Number(process.argv[2] ?? 30_000);

const row = (i) =>
  `<tr><td>Order ${i}</td><td class="state">pending-${i}.</td><td><input aria-label="Note ${i}"></td></tr>`;
let rows = "";
let count = 0;
while (rows.length < SIZE) rows += row(count++);
const whole = JSON.stringify({ css: ".state{color:gray}", html: `<table>${rows}</table>` });
const editOf = (n) => {
  const i = Math.floor((n * count) / EDITS);
  return JSON.stringify({ id: "ui-1", replace: [{ in: "html", find: `pending-${i}.`, with: `shipped-${i}.` }] });
};

const now = () => performance.timeOrigin + performance.now();
const sent = [];
async function* agent({ threadId, runId, messages }) {
  yield { type: "RUN_STARTED", threadId, runId };
  const { role, content } = messages.at(-1);
  if (role === "user") {
    const [toolCallName, delta] =
      content === "show" ? ["generateSandboxedUi", whole] : ["update_ui", editOf(Number(content))];
    yield { type: "TOOL_CALL_CHUNK", toolCallId: runId, toolCallName, delta };
    if (content !== "show") sent.push(now());
  }
  yield { type: "RUN_FINISHED", threadId, runId };
}

const { seen, shipped } = await withPage(
  await bundleApp("react.jsx"),
  { agents: { default: agent }, openGenerativeUI: true },
  async ({ page }) => {
    await page.evaluate(() => void window.show());
    async function say(text) {
      await page.getByRole("textbox", { name: "Message" }).fill(text);
      await page.keyboard.press("Enter");
      // Playwright's own polling would compete for the two cores while the edit is timed.
      await page.waitForTimeout(300);
      await page.getByRole("button", { name: "Send" }).waitFor();
    }
    await say("show");
    const body = page.locator("iframe").contentFrame().locator("iframe").contentFrame().locator("body");
    await body.evaluate((body) => {
      window.seen = [];
      const note = () => window.seen.push(performance.timeOrigin + performance.now());
      new MutationObserver(note).observe(body, { subtree: true, characterData: true });
    });
    for (let n = 0; n < EDITS; n++) await say(String(n));
    return body.evaluate((body) => ({
      seen: window.seen,
      shipped: body.textContent.split("shipped").length - 1,
    }));
  },
);

if (shipped !== EDITS || seen.length !== EDITS) throw new Error(`${shipped} of ${EDITS} edits are in the frame.`);
const times = seen.map((time, n) => time - sent[n]);
const bytes = editOf(EDITS - 1).length;
console.log(
  `Output: ${bytes} bytes for the edit, ${whole.length} to write it again (${((100 * bytes) / whole.length).toFixed(2)}%)`,
);
console.log(
  `Shown after, in ms: first ${times[0].toFixed(1)}, median ${percentile(times, 0.5).toFixed(1)}, worst ${percentile(times, 1).toFixed(1)}`,
);
