import { e, expect, test } from "./stage.ts";

test("streaming text does not make the zone check the app", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const stream = async (word) => {
    run.emit(e.textDelta("m", ` ${word}`));
    await expect(page.getByText(word)).toBeVisible();
    return (await stage.probe()).checks;
  };
  run.emit(e.textStart("m"));
  const before = await stream("first");
  expect([await stream("second"), await stream("third")]).toEqual([before, before]);
});
