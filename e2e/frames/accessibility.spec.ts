import AxeBuilder from "@axe-core/playwright";
import { DASHBOARD } from "../../examples/playground/scripted-surfaces.ts";
import { noOutsideData, outsideSet } from "../../src/protocol/fixtures/outside-data.ts";
import { e, expect, test } from "../stage.ts";
import { activity, NAME } from "../surfaces.ts";

test.use({ runtimeOptions: { a2ui: true, onFeedback() {} }, reducedMotion: "reduce" });

const REPLY =
  "## Title\n\nText, `code`, $x^2$ and [a link](https://example.com).\n\n- [x] Done\n\n| A |\n| - |\n| 1 |\n\n```js\nconst a = 'b'; // c\n```";

async function audit(page) {
  const { violations } = await new AxeBuilder({ page }).include(".vt-root").analyze();
  expect(
    violations.flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 150)} ${any[0]?.message ?? ""}`),
    ),
  ).toEqual([]);
  expect(
    await page.evaluate(() => document.getAnimations().filter((each) => each instanceof CSSAnimation).length),
  ).toBe(0);
}

for (const scheme of ["light", "dark"]) {
  const open = (stage, query) => {
    stage.body = `<style>html { color-scheme: ${scheme}; background: Canvas }</style>${stage.body}`;
    return stage.open(query);
  };

  for (const layout of ["chat", "sidebar", "popup"]) {
    test(`axe finds nothing in the ${layout} and its drawer, and nothing moves: ${scheme}`, async ({ stage, page }) => {
      await page.setViewportSize({ width: 1280, height: 1400 });
      await open(stage, `layout=${layout}${layout === "chat" ? "&plugins" : ""}`);
      if (layout === "popup") await page.getByRole("button", { name: "Open chat" }).click();
      await expect(stage.input).toBeVisible();
      await audit(page);
      (await stage.say("Hi")).finish(e.text("old", "Old"));
      await page.getByRole("button", { name: "Regenerate" }).click();
      await stage.reply(e.reasoning("r", "Hmm"), e.call("a", "search"), e.result("a", "Found"), e.text("m", REPLY));
      await page.getByRole("button", { name: "Good reply" }).click();
      const run = await stage.say("More");
      run.emit(e.callStart("b", "search"));
      await stage.input.fill("/");
      await expect(page.locator(".vt-tool")).toHaveCount(2);
      await audit(page);
      run.end({ type: "RUN_ERROR", message: "It broke" });
      await page.getByRole("button", { name: "Chats" }).click();
      await page.getByRole("button", { name: "Delete" }).click();
      await audit(page);
    });
  }

  test(`axe finds nothing in the A2UI catalogs: ${scheme}`, async ({ stage, page }) => {
    test.slow();
    await open(stage);
    const examples = noOutsideData ? [] : outsideSet("a2ui/v0_9/examples");
    (await stage.say("Go")).finish(
      e.call("c", NAME, DASHBOARD),
      examples.map(([name, example]) => activity(name, example.messages ?? example)),
    );
    await stage.reply();
    await expect(page.locator("[data-surface]")).toHaveCount(examples.length + 1);
    // Contrast is measured only in what is on the screen.
    await page.addStyleTag({ content: "main { height: auto }" });
    await audit(page);
  });
}
