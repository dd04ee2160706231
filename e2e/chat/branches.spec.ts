import { e, expect, test } from "../stage.ts";

const feedback = [];
test.use({
  runtimeOptions: { onFeedback: ({ rating, message }) => feedback.push(`${rating} ${message.content}`) },
  permissions: ["clipboard-read", "clipboard-write"],
});

const said = (page) => page.locator(".vt-user, .vt-assistant");
const press = (page, name) => page.getByRole("button", { name, exact: true }).last().click();

test("an edit and a regeneration make branches, which survive a reload and repeat no handler", async ({
  stage,
  page,
}) => {
  await stage.open();
  (await stage.say("Add")).finish(e.call("c1", "add", { a: 1, b: 2 }));
  await stage.reply(e.text("m1", "Three"));
  await press(page, "Regenerate");
  expect(e.brief((await stage.reply(e.text("m2", "It is 3"))).messages)).toEqual([
    "user: Add",
    "assistant: add()",
    "tool: 3",
  ]);
  await expect(said(page)).toHaveText(["Add", "It is 3"]);
  await stage.idle();

  await press(page, "Edit");
  await page.getByRole("textbox", { name: "Edit" }).fill("Add, please");
  await page.keyboard.press("Enter");
  expect(e.brief((await stage.reply(e.call("c2", "add", { a: 1, b: 2 }))).messages)).toEqual(["user: Add, please"]);
  expect((await stage.reply(e.text("m3", "Still 3"))).messages.at(-1).content).toBe("3");
  await expect(said(page)).toHaveText(["Add, please", "Still 3"]);
  await stage.idle();
  expect((await stage.probe()).handled).toEqual(["1+2"]);

  await page.reload();
  await expect(page.locator(".vt-fork")).toHaveText(["2 / 2"]);
  await press(page, "Previous version");
  await expect(page.locator(".vt-fork")).toHaveText(["1 / 2", "2 / 2"]);
  await press(page, "Previous version");
  await expect(said(page)).toHaveText(["Add", "Three"]);
  await stage.idle();
  await page.reload();
  await expect(said(page)).toHaveText(["Add", "Three"]);
  expect(await stage.probe()).toMatchObject({ handled: [], errors: [] });
});

test("a reply can be copied, rated and read aloud", async ({ stage, page }) => {
  feedback.length = 0;
  await page.addInitScript(() => {
    speechSynthesis.speak = ({ text }) => window.probe.handled.push(text);
  });
  await stage.open();
  (await stage.say("Hi")).finish(e.text("m", "**Hello**"));
  await press(page, "Good reply");
  await expect.poll(() => feedback).toEqual(["up **Hello**"]);
  await press(page, "Copy");
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("**Hello**");
  await press(page, "Read aloud");
  expect((await stage.probe()).handled).toEqual(["Hello"]);
  await page.reload();
  await expect(page.getByRole("button", { name: "Good reply", pressed: true })).toBeVisible();
});
