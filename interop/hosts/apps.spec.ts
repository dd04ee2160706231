import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { mockModel } from "../../e2e/model.ts";
import { run, test } from "../../e2e/outside.ts";
import { startProgram } from "../../e2e/processes.mjs";

process.env.NEXT_TELEMETRY_DISABLED = "1";
test.describe.configure({ mode: "parallel", timeout: 600_000 });

const LOGGED_PROBLEM = /\b(warn(ing)?|error)s?\b|\(!\)|[⚠⨯]/i;

/** Starts an app's server, chats through its page, and expects no problem in the server log or the browser console. */
async function checkChat(page, cwd, [program, ...args]) {
  const model = await mockModel();
  // Playwright sets FORCE_COLOR, and Node.js logs a warning if NO_COLOR is set too.
  const env = { ...process.env, NO_COLOR: undefined, ...model.env };
  const { url, stop, child } = await startProgram([join(cwd, "node_modules/.bin", program), ...args], { cwd, env });
  let serverLog = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (serverLog += chunk));
  const consoleProblems = [];
  page.on("pageerror", (error) => consoleProblems.push(error.message));
  page.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && consoleProblems.push(message.text()),
  );
  const sendMessage = async (text) => {
    await page.getByRole("textbox").fill(text);
    await page.getByRole("button", { name: "Send" }).click();
  };
  try {
    await page.goto(url);
    // A development server compiles the runtime on its first request.
    await expect(page.getByText("How can I help?")).toBeVisible({ timeout: 120_000 });
    await sendMessage("Weather");
    await expect(page.locator(".vt-assistant strong")).toHaveText(["shown"]);
    await sendMessage("Draw");
    await expect(page.locator(".vt-assistant strong")).toHaveCount(2);
    await sendMessage("Story");
    await expect(page.getByText("Once upon")).toBeVisible();
    await page.reload();
    await page.getByRole("button", { name: "Stop" }).click();
    await expect(page.getByText("Stopped")).toBeVisible();
    await expect(page.getByRole("heading")).toHaveText("Oslo: 4°");
    await expect(page.frameLocator("iframe").frameLocator("iframe").getByRole("heading")).toHaveText("Tides");
    expect([consoleProblems, existsSync(join(cwd, ".vitrine/.env.threads.sqlite"))]).toEqual([[], true]);
    expect(serverLog).not.toMatch(LOGGED_PROBLEM);
  } finally {
    await page.goto("about:blank");
    // `next dev` stops its child process on SIGTERM, and would leave it running on SIGKILL.
    await Promise.all([stop("SIGTERM"), model.stop()]);
  }
}

function buildApp(app, ...args) {
  expect(
    ["pg", "katex", "vue", "@modelcontextprotocol"].filter((peer) => existsSync(join(app, "node_modules", peer))),
  ).toEqual([]);
  // Next.js tells each CI machine that it has no build cache.
  const output = run(app, "npm", "run", "build", "--", ...args).replace(/.*No build cache found.*/, "");
  expect(output).not.toMatch(LOGGED_PROBLEM);
}

test("the Next.js example works in development, and builds with Turbopack and webpack", async ({ outside, page }) => {
  const app = outside.example("next");
  const address = ["--hostname", "127.0.0.1", "--port", "0"];
  await checkChat(page, app, ["next", "dev", ...address]);
  for (const bundler of ["--turbopack", "--webpack"]) {
    buildApp(app, bundler);
    await checkChat(page, app, ["next", "start", ...address]);
  }
});

test("the Vite example works in development, and builds", async ({ outside, page }) => {
  const app = outside.example("vite");
  const address = ["--host", "127.0.0.1", "--port", "0"];
  await checkChat(page, app, ["vite", ...address]);
  buildApp(app);
  await checkChat(page, app, ["vite", "preview", ...address]);
});
