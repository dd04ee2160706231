import { e, expect, test } from "./stage.ts";

for (const count of [10, 1000]) {
  test(`one token renders one component, with ${count} messages and hooks on the page`, async ({ stage, page }) => {
    // React tells its DevTools of each commit. This counts the components that did work in it, as they do.
    await page.addInitScript(() => {
      const PERFORMED_WORK = 1;
      const visit = (fiber) => {
        if (typeof fiber.type === "function" && fiber.flags & PERFORMED_WORK)
          window.rendered.push(fiber.memoizedProps.node?.view?.name ?? fiber.type.name);
        if (fiber.child !== fiber.alternate?.child)
          for (let child = fiber.child; child; child = child.sibling) visit(child);
      };
      window.rendered = [];
      window.__REACT_DEVTOOLS_GLOBAL_HOOK__ = {
        supportsFiber: true,
        inject: () => 1,
        onCommitFiberRoot: (_, root) => visit(root.current),
      };
    });
    await stage.open();
    const run = await stage.say("Go");
    const history = Array.from({ length: count }, (_, i) => ({
      id: `h${i}`,
      role: i % 2 ? "assistant" : "user",
      content: `Old ${i}`,
    }));
    run.emit(
      e.snapshot(...history),
      e.call("c", "list", {}, "m"),
      e.result("c", "ok"),
      e.textStart("m"),
      e.textDelta("m", "First.\n\nSecond"),
    );
    await expect(page.getByTestId("list")).toContainText("complete");
    await expect(page.getByText("Second")).toBeVisible();
    await page.evaluate(() => window.rendered.splice(0));
    run.emit(e.textDelta("m", " token"), e.stateDelta({ op: "add", path: "/unread", value: 1 }));
    await expect(page.getByText("Second token")).toBeVisible();
    expect(await page.evaluate(() => window.rendered)).toEqual(["Block"]);
  });
}
