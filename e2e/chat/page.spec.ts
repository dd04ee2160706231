import { e, expect, test } from "../stage.ts";

test("parts can be replaced, wrapped, given a class and relabelled", async ({ stage, page }) => {
  await stage.open("parts");
  const run = await stage.say("Mine");
  run.emit(e.textStart("m"), e.textDelta("m", "**Bold**"));
  await expect(page.locator("q")).toHaveText("Mine");
  await expect(page.locator("article[data-streaming=true] strong")).toHaveText("Bold");
  run.finish(e.textEnd("m"));
  await expect(page.locator("article[data-streaming=false]")).toBeVisible();
  await expect(page.locator(".vt-composer.my-composer").getByPlaceholder("Say it")).toBeVisible();
});

test("Enter sends nothing during a composition, nor with Shift, nor when blank", async ({ stage, page }) => {
  await stage.open();
  await stage.input.press("Enter");
  await stage.input.fill("にほん");
  await stage.input.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await stage.input.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await stage.input.press("Shift+Enter");
  await expect(stage.input).toHaveValue("にほん\n");
  await expect(page.locator(".vt-user")).toHaveCount(0);
  await stage.input.press("Enter");
  expect(e.brief((await stage.reply()).messages)).toEqual(["user: にほん"]);
  await expect(stage.input).toHaveValue("");
});

test("the view follows a reply, stays when the person scrolls up, and returns on a button", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const scroller = page.getByRole("region", { name: "Conversation" });
  const grow = async (last) => {
    run.emit(e.textDelta("m", `${"Line.\n\n".repeat(40)}${last}\n\n`));
    await expect(page.getByText(last)).toBeAttached();
  };
  run.emit(e.textStart("m"));
  await grow("First");
  await expect(page.getByText("First")).toBeInViewport();

  await scroller.evaluate((element) => element.scrollTo(0, 100));
  await grow("Second");
  const button = page.getByRole("button", { name: "Scroll to bottom" });
  await expect(button).toBeVisible();
  expect(await scroller.evaluate((element) => element.scrollTop)).toBe(100);

  await button.click();
  await grow("Third");
  await expect(page.getByText("Third")).toBeInViewport();
  await expect(button).toHaveCount(0);
});

test("our stylesheet changes no style of the host's button, nor of a user's own inside a card", async ({
  stage,
  page,
}) => {
  await stage.open();
  (await stage.say("Go")).finish(e.call("c", "card", { title: "Tide", tags: [] }));
  await expect(page.getByTestId("card")).toBeVisible();
  const [styled, bare] = await page.evaluate(() => {
    document.body.className = "dark";
    const read = (selector) => {
      const style = getComputedStyle(document.querySelector(selector));
      // Our variables are inherited on purpose, and a block is as wide as its place.
      const names = [...style].filter((name) => !/^--vt-|^(width|inline-size|.*-origin)$/.test(name));
      return Object.fromEntries(names.map((name) => [name, style.getPropertyValue(name)]));
    };
    const readAll = () => ["#toggle", "[data-testid=card] button", "[data-testid=card] p"].map(read);
    const before = readAll();
    document.querySelector('link[href="/styles.css"]').remove();
    return [before, readAll()];
  });
  expect(styled).toEqual(bare);
});

test("the chat is dark when its page is, and takes variables", async ({ stage, page }) => {
  await stage.open();
  const root = page.locator(".vt-root");
  await expect(root).toHaveCSS("background-color", "rgb(255, 255, 255)");
  for (const [name, value, colour] of [
    ["class", "dark", "rgb(18, 18, 18)"],
    ["style", "color-scheme: dark", "rgb(18, 18, 18)"],
    ["style", "--vitrine-background: rgb(1, 2, 3)", "rgb(1, 2, 3)"],
  ]) {
    await page.evaluate(([name, value]) => document.documentElement.setAttribute(name, value), [name, value]);
    await expect(root).toHaveCSS("background-color", colour);
    await page.evaluate((name) => document.documentElement.removeAttribute(name), name);
  }
});

test("the popup works by keyboard alone, and a finished reply is announced once", async ({ stage, page }) => {
  await stage.open("layout=popup");
  const launcher = page.getByRole("button", { name: "Open chat" });
  await page.focus("#toggle");
  await page.keyboard.press("Tab");
  await expect(launcher).toBeFocused();
  await page.keyboard.press("Space");
  await expect(stage.input).toBeFocused();
  await page.locator("[aria-live]").evaluate((region) => {
    window.spoken = [];
    new MutationObserver(() => region.textContent && window.spoken.push(region.textContent)).observe(region, {
      childList: true,
    });
  });

  await page.keyboard.type("Hi");
  // Past the microphone, to the send button.
  for (const key of ["Tab", "Tab", "Enter"]) await page.keyboard.press(key);
  const run = await stage.next();
  run.emit(e.call("c", "search"), e.result("c", "ok"), e.textStart("m"), e.textDelta("m", "**High** "));
  await expect(page.locator("strong")).toBeVisible();
  run.finish(e.textDelta("m", "tide"), e.textEnd("m"));
  await stage.idle();
  expect(await page.evaluate(() => window.spoken)).toEqual(["High tide"]);

  await expect(stage.input).toBeFocused();
  // Back past the paperclip and the reply's three actions.
  for (let presses = 0; presses < 5; presses++) await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("button", { name: "search" })).toHaveAttribute("aria-expanded", "true");
  for (const control of await page.getByRole("dialog").locator("button, textarea").all())
    await expect(control).toHaveAccessibleName(/\w/);
  await page.keyboard.press("Escape");
  await expect(launcher).toBeFocused();
});

test("the sidebar makes room on a wide screen, and waits to be opened on a phone", async ({ stage, page }) => {
  await stage.open("layout=sidebar");
  await expect(page.locator("body")).toHaveCSS("margin-right", "420px");
  await page.getByRole("button", { name: "Close chat" }).click();
  await expect(page.locator("body")).toHaveCSS("margin-right", "0px");

  await page.setViewportSize({ width: 375, height: 700 });
  await page.reload();
  await page.getByRole("button", { name: "Open chat" }).click();
  (await stage.say("x".repeat(200))).finish(e.text("m", `\`\`\`\n${"y".repeat(200)}\n\`\`\``));
  await stage.idle();
  expect(await page.getByRole("complementary").boundingBox()).toEqual({ x: 0, y: 0, width: 375, height: 700 });
  expect(await page.locator(".vt-scroller").evaluate((element) => element.scrollWidth)).toBeLessThanOrEqual(375);
});
