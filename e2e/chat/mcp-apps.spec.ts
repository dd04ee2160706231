import { e, expect, probeIn, test } from "../frames/mcp-probe.ts";

test("an app is one frame from its call's start, and is told before it goes", async ({ stage, page, probe }) => {
  await stage.open("layout=sidebar");
  const run = await stage.say("Show it");
  run.emit(e.callStart("c", "probe"));
  const app = await probeIn(page);
  run.finish(e.callEnd("c"), e.text("of-c", "Text before it."));
  await stage.reply(e.text("m", "Text after it."));
  await expect(page.locator(".vt-assistant").last()).toHaveText("Text after it.");
  await expect.poll(async () => (await app.story()).map(([name]) => name)).toEqual(["tool-input", "tool-result"]);
  await expect(page.locator("iframe")).toHaveCount(1);

  await page.getByRole("button", { name: "New chat" }).click();
  await expect.poll(() => probe.notes).toEqual(["goodbye"]);
  await expect(page.locator("iframe")).toHaveCount(0);
});
