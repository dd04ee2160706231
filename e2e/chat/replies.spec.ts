import { e, expect, test } from "../stage.ts";

test("steps, subagents and calls in a row are shown compactly", async ({ stage, page }) => {
  const step = (stepName, type = "STEP_STARTED") => ({ type, stepName });
  const subagentRunId = "s";
  await stage.open();
  const run = await stage.say("Go");
  run.emit(step("Plan"), step("Plan", "STEP_FINISHED"), step("Research"));
  await expect(page.locator(".vt-steps summary")).toHaveText("Research");
  run.finish(
    { type: "SUBAGENT_STARTED", subagentRunId, name: "Librarian" },
    e.text("aside", "Three books").map((event) => ({ ...event, subagentRunId })),
    { type: "SUBAGENT_FINISHED", subagentRunId },
    ...["a", "b"].map((id) => [...e.call(id, "search"), e.result(id, "Found")]),
    step("Research", "STEP_FINISHED"),
    e.text("m", "Done"),
  );
  await expect(page.locator(".vt-steps summary")).toHaveText("2 steps");
  await page.reload();
  await expect(page.locator("summary")).toHaveText(["2 steps", "Librarian"]);
  await expect(page.getByText("Three books")).toBeHidden();
  await page.getByText("Librarian").click();
  await expect(page.getByText("Three books")).toBeVisible();
  const [first, second] = await Promise.all((await page.locator(".vt-tool").all()).map((card) => card.boundingBox()));
  expect(second.y).toBeCloseTo(first.y + first.height, 0);
});

test("plug-ins typeset maths, leave prices alone, and colour code in both themes", async ({ stage, page }) => {
  await stage.open("plugins");
  const text =
    "It costs $5 or $10, and $a_1*b_2*c$ is \\(x\\).\n\n$$\n\\frac{1}{2}\n- 3\n$$\n\n```rust\nfn main() {}\n```";
  (await stage.say("Go")).finish(
    e.textStart("m"),
    text.match(/.{1,5}/gs).map((delta) => e.textDelta("m", delta)),
    e.textEnd("m"),
  );
  await expect(page.locator("math annotation")).toHaveText(["a_1*b_2*c", "x", "\\frac{1}{2}\n- 3"]);
  await expect(page.locator("math[display=block] mfrac")).toBeVisible();
  await expect(page.locator(".vt-assistant")).toContainText("It costs $5 or $10");
  const keyword = page.locator("pre span[style]", { hasText: "fn" });
  await expect(keyword).toHaveCSS("color", "rgb(207, 34, 46)");
  await page.evaluate(() => document.documentElement.classList.add("dark"));
  await expect(keyword).toHaveCSS("color", "rgb(255, 123, 114)");
});

test("labels follow the locale or the page, and the layout the page's direction", async ({ stage, page }) => {
  await stage.open("locale=zh-CN");
  await expect(page.getByRole("button", { name: "发送" })).toBeVisible();
  stage.body = `<script>Object.assign(document.documentElement, { lang: "zh", dir: "rtl" })</script>${stage.body}`;
  await stage.open("layout=sidebar");
  const [send, input] = await Promise.all(
    [page.getByRole("button", { name: "发送" }), page.getByRole("textbox", { name: "消息" })].map((each) =>
      each.boundingBox(),
    ),
  );
  expect(send.x).toBeLessThan(input.x);
  expect((await page.locator(".vt-panel").boundingBox()).x).toBe(0);
});
