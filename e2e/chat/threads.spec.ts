import { e, expect, test } from "../stage.ts";

test("an idle tab follows what another does, and leaves the frontend tool to that one", async ({
  stage,
  page,
  context,
}) => {
  await stage.open();
  await stage.idle();
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(other.getByText("How can I help?")).toBeVisible();

  const run = await stage.say("Add");
  run.emit(e.textStart("m"), e.textDelta("m", "Half"));
  await expect(other.locator(".vt-user, .vt-assistant")).toHaveText(["Add", "Half"]);
  run.finish(e.textEnd("m"), e.call("c", "add", { a: 1, b: 2 }));
  await stage.reply();
  await expect(other.getByTestId("add")).toHaveText("complete 3");
  await page.click("#count");
  await expect(other.locator("#count")).toHaveText("Count 1");
  expect([(await stage.probe()).handled, await other.evaluate(() => window.probe.handled)]).toEqual([["1+2"], []]);
});

test("a long history that comes in an agent's snapshot opens at its end too", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Latest");
  const history = Array.from({ length: 400 }, (_, i) => e.user(`h${i}`, `Old ${i}`));
  run.finish(e.snapshot(...history, ...run.input.messages));
  await expect(page.locator(".vt-user").first()).toHaveText("Old 351");
  await expect(page.locator(".vt-user").last()).toHaveText("Latest");
  await expect(page.getByRole("button", { name: "Show earlier messages" })).toBeAttached();
});
