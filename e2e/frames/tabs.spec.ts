import { e, expect, test } from "../stage.ts";

test("nine tabs follow one run, and leave the browser a connection to stop it with", async ({
  stage,
  page,
  context,
}) => {
  test.slow();
  await stage.open();
  await expect(page.getByText("How can I help?")).toBeVisible();
  const tabs = [];
  for (let i = 0; i < 8; i++) {
    tabs.push(await context.newPage());
    await tabs[i].goto(page.url());
  }
  const run = await stage.say("Go");
  run.emit(e.textStart("m"), e.textDelta("m", "Streaming"));
  await tabs[0].reload();
  for (const tab of tabs) await expect(tab.locator(".vt-assistant")).toHaveText("Streaming");
  await tabs.at(-1).getByRole("button", { name: "Stop" }).click();
  for (const tab of [page, ...tabs]) await expect(tab.locator(".vt-marker")).toHaveText("Stopped");
});

test("a frontend approval takes the first answer, and the other tab shows it", async ({ stage, page, context }) => {
  await stage.open();
  (await stage.say("Go")).finish(e.call("c", "confirm", { what: "it" }));
  const other = await context.newPage();
  await other.goto(page.url());
  await other.getByRole("button", { name: "Confirm it" }).click();
  await stage.reply();
  await expect(page.getByTestId("confirm")).toHaveText("complete yes");
  expect(stage.runs).toHaveLength(2);
});

test("a request for approval says when it has expired", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  run.end(e.interrupted({ id: "i", reason: "ask", expiresAt: new Date(Date.now() + 1500).toISOString() }));
  await expect(page.getByRole("button", { name: "Approve" })).toBeVisible();
  await expect(page.locator(".vt-interrupt")).toHaveText("This request has expired.Dismiss");
});

test("a long thread opens at its end, and shows more, in place, as the person scrolls up", async ({ stage, page }) => {
  await stage.open();
  const history = Array.from({ length: 300 }, (_, i) => e.user(`u${i}`));
  (await stage.say("Go")).finish(e.snapshot(...history));
  await stage.idle();
  await page.reload();
  const shown = page.locator(".vt-user");
  await expect(shown).toHaveCount(50);
  await expect(shown.last()).toBeInViewport();
  for (let count = 100; count <= 300; count += 50) {
    const first = page.getByText(await shown.first().textContent(), { exact: true });
    await page.locator(".vt-scroller").evaluate((scroller) => scroller.scrollTo(0, 0));
    await expect(shown).toHaveCount(count);
    await expect(first).toBeInViewport();
  }
  await expect(shown).toHaveText(history.map(({ content }) => content));
  await expect(page.getByRole("button", { name: "Show earlier messages" })).toHaveCount(0);
});
