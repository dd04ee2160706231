import { e, expect, test } from "../stage.ts";

test("the drawer makes, finds, opens, renames, archives and deletes threads", async ({ stage, page }) => {
  const drawer = page.getByRole("navigation", { name: "Chats" });
  const toggle = page.getByRole("button", { name: "Chats" });
  const names = drawer.locator(".vt-row-name");
  const press = (name) => drawer.getByRole("button", { name, exact: true }).first().click();
  await stage.open();
  for (const words of ["Apples", "Pears", "Plums"]) {
    await toggle.click();
    await press("New chat");
    (await stage.say(words)).finish(e.text(words, `About ${words}`));
    await expect(page.getByRole("button", { name: "Regenerate" })).toBeVisible();
  }
  await stage.input.fill("Unsent");
  for (const name of ["Pears", "Plums"]) {
    await toggle.click();
    await press(name);
    await expect(stage.input).toHaveValue(name === "Plums" ? "Unsent" : "");
  }
  await toggle.click();
  await expect(names).toHaveText(["Plums", "Pears", "Apples"]);
  await drawer.getByRole("searchbox").fill("app");
  await expect(names).toHaveText(["Apples"]);
  await press("Apples");
  await expect(page.locator(".vt-assistant")).toHaveText("About Apples");

  await toggle.click();
  await drawer.getByRole("searchbox").fill("");
  await expect(names).toHaveCount(3);
  await press("Rename");
  await page.keyboard.type("Prunes");
  await page.keyboard.press("Enter");
  await expect(names).toHaveText(["Prunes", "Pears", "Apples"]);
  await press("Rename");
  await page.keyboard.type("Never");
  await page.keyboard.press("Escape");
  await press("Archive");
  await expect(names).toHaveText(["Pears", "Apples"]);
  await drawer.getByRole("button", { name: "Delete" }).last().click();
  await drawer.locator("[data-danger]").click();
  await expect(names).toHaveText(["Pears"]);
  await expect(page.locator(".vt-welcome")).toBeAttached();
  await press("Archived");
  await expect(names).toHaveText(["Prunes"]);
  await page.keyboard.press("Escape");
  await expect(toggle).toBeFocused();
  await expect(drawer).toHaveCount(0);
});
