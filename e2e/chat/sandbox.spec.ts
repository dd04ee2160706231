import { e, expect, test } from "../stage.ts";

test.use({ runtimeOptions: { openGenerativeUI: true } });

test("generated HTML shows as it streams, in one frame that lasts, and returns after a reload", async ({
  stage,
  page,
}) => {
  await stage.open();
  const run = await stage.say("Go");
  expect(run.input.tools.find(({ name }) => name === "generateSandboxedUi").description).toContain("no network");
  const write = (delta) => run.emit(e.callDelta("c", delta));
  run.emit(e.callStart("c", "generateSandboxedUi", "m"));
  write('{"initialHeight":120,"placeholderMessages":["Drawing"],"css":"h1{color:rgb(1,2,3)}",');
  await expect(page.getByText("Drawing")).toBeVisible();

  write('"html":"<input aria-label=Name><h1>Ti');
  await expect(stage.frame.getByRole("heading")).toHaveText("Ti");
  await expect(stage.frame.getByRole("heading")).toHaveCSS("color", "rgb(1, 2, 3)");
  await stage.frame.getByRole("textbox").fill("Typed");
  write(
    'des</h1><output></output>","jsFunctions":"function say(n){document.querySelector(`output`).append(n)}","jsExpressions":["say(1)","say(2)"]}',
  );
  run.finish(e.callEnd("c"), e.text("m", "Above"));
  expect((await stage.reply(e.text("n", "Below"))).messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
  await expect(page.locator(".vt-assistant").getByText("Below")).toBeVisible();
  await expect(stage.frame.locator("h1, output")).toHaveText(["Tides", "12"]);
  await expect(stage.frame.getByRole("textbox")).toHaveValue("Typed");

  await page.reload();
  await expect(stage.frame.locator("h1, output")).toHaveText(["Tides", "12"]);
});
