import { createServer as basic } from "@modelcontextprotocol/server-basic-vanillajs";
import { createServer as budget } from "@modelcontextprotocol/server-budget-allocator";
import { createServer as monitor } from "@modelcontextprotocol/server-system-monitor";
import { appIn, expect, show, test } from "./mcp-probe.ts";

test.use({ mcp: { servers: { basic, budget, monitor } } });

test.beforeEach(({ stage }) => {
  // Their schema library tries `eval`, and does without.
  stage.tolerate = /unsafe-eval/;
  return stage.open();
});

test("the official basic app shows its result, calls its tool, sends a message and returns", async ({
  stage,
  page,
}) => {
  await show(stage, "get-time");
  const time = appIn(page).locator("#server-time");
  await expect(time).toHaveText(/^\d{4}-/);
  const first = await time.innerText();
  await appIn(page).locator("#get-time-btn").click();
  await expect(time).not.toHaveText(first);
  await expect(time).toHaveText(/^\d{4}-/);
  await appIn(page).locator("#send-log-btn").click();
  await appIn(page).locator("#send-message-btn").click();
  expect((await stage.reply()).messages.at(-1)).toMatchObject({ role: "user", content: "This is message text." });
  await stage.idle();
  expect((await stage.probe()).errors).toEqual([]);
  await page.reload();
  await expect(time).toHaveText(first);
});

test("the official budget allocator draws its data, and returns", async ({ stage, page }) => {
  await show(stage, "get-budget-data");
  await expect(appIn(page).getByRole("slider")).toHaveCount(5);
  await page.reload();
  await expect(appIn(page).getByRole("slider")).toHaveCount(5);
});

test("the official system monitor polls a tool that only it may call, and returns", async ({ stage, page }) => {
  await show(stage, "get-system-info");
  await expect(appIn(page).locator("#memory-percent")).toHaveText(/\d%/);
  await page.reload();
  await expect(appIn(page).locator("#info-hostname")).not.toHaveText("--");
  await expect(appIn(page).locator("#memory-percent")).toHaveText(/\d%/);
});
