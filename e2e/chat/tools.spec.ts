import { e, expect, test } from "../stage.ts";

test.beforeEach(({ stage }) => stage.open());

test("each tool is registered once, on one connection, and goes when its component does", async ({ stage, page }) => {
  const offered = await stage.say("One");
  offered.finish();
  await stage.idle();
  expect(offered.input.tools.map(({ name }) => name).sort()).toEqual(["add", "card", "confirm", "update_ui"]);
  await page.click("#toggle");
  await expect(stage.input).toHaveCount(0);
  await page.click("#toggle");
  const again = await stage.say("Two");
  expect([again.input.tools.length, again.input.context.length]).toEqual([4, 1]);
  expect(stage.requests.filter((path) => path.endsWith("/connect"))).toHaveLength(1);
});

test("a frontend tool goes from inProgress to complete, and is not run again by a reload", async ({ stage, page }) => {
  const run = await stage.say("Add");
  run.emit(e.callStart("c", "add"), e.callDelta("c", '{"a":1,'));
  await expect(page.getByTestId("add")).toHaveText("inProgress");
  run.emit(e.callDelta("c", '"b":2}'), e.callEnd("c"));
  await expect(page.getByTestId("add")).toHaveText("executing");
  run.finish();
  expect((await stage.reply()).messages.at(-1).content).toBe("3");
  await page.reload();
  await expect(page.getByTestId("add")).toHaveText("complete 3");
  expect((await stage.probe()).handled).toEqual([]);
});

test("a handler that throws shows as an error, and one cut by a reload as outcome unknown", async ({ stage, page }) => {
  (await stage.say("Add")).finish(e.call("a", "add", { a: -1, b: 0 }));
  await stage.reply(e.call("b", "add", { a: 101, b: 0 }));
  await expect.poll(async () => (await stage.probe()).handled).toEqual(["-1+0", "101+0"]);
  await page.reload();
  await expect(page.getByTestId("add")).toHaveText(["error Too small", /^error .*outcome unknown/]);
  const { input } = await stage.say("hello");
  expect([input.messages.at(-2).content, (await stage.probe()).handled]).toEqual([
    expect.stringContaining("outcome unknown"),
    [],
  ]);
});

test("a renderer sees a server tool's arguments grow, then its result, and its owner's latest values", async ({
  stage,
  page,
}) => {
  const run = await stage.say("List");
  const list = page.getByTestId("list");
  run.emit(e.callStart("c", "list"), e.callDelta("c", '{"items":["on'));
  await expect(list).toHaveText("inProgress [on] at 0");
  run.emit(e.callDelta("c", 'e","tw'));
  await expect(list).toHaveText("inProgress [one,tw] at 0");
  run.finish(e.callDelta("c", 'o"]}'), e.callEnd("c"), e.result("c", "ok"));
  await page.click("#count");
  await expect(list).toHaveText("complete ok [one,two] at 1");
});

test("a call with no renderer gets a card that opens", async ({ stage, page }) => {
  (await stage.say("Go")).finish(e.call("c", "search", { q: "tide" }), e.result("c", "High"));
  await page.getByRole("button", { name: "search Done" }).click();
  await expect(page.locator(".vt-detail-text")).toHaveText(['{ "q": "tide" }', "High"]);
});

test("two approvals are answered once each, in any order, across a reload", async ({ stage, page }) => {
  (await stage.say("Go")).finish(
    e.call("a", "confirm", { what: "A" }, "m"),
    e.call("b", "confirm", { what: "B" }, "m"),
  );
  const saved = page.waitForResponse(/\/save$/);
  await page.getByRole("button", { name: "Confirm B" }).dblclick();
  await saved;
  await page.reload();
  await expect(page.getByTestId("confirm")).toHaveText(["Confirm A", "complete yes"]);
  await page.getByRole("button", { name: "Confirm A" }).dblclick();
  const { messages } = await stage.reply();
  await stage.idle();
  expect([e.brief(messages).slice(2), stage.runs.length]).toEqual([["tool: yes", "tool: yes"], 2]);
});

test("typing on declines an approval", async ({ stage, page }) => {
  (await stage.say("Go")).finish(e.call("a", "confirm", { what: "A" }));
  await expect(page.getByRole("button", { name: "Confirm A" })).toBeVisible();
  await stage.say("Never mind");
  await expect(page.getByTestId("confirm")).toHaveText(/^error Not approved/);
});

test("interrupts get the default card or the app's own", async ({ stage, page }) => {
  const interrupts = [
    { id: "a", reason: "approval", message: "Refund it?" },
    { id: "b", reason: "pick", message: "Pick blue" },
  ];
  (await stage.say("Go")).end(e.interrupted(...interrupts));
  await page.getByRole("button", { name: "Pick blue" }).click();
  await expect(page.getByText("Refund it?")).toBeVisible();
  await page.getByRole("button", { name: "Approve" }).click();
  expect((await stage.reply()).resume).toEqual([
    { interruptId: "b", status: "resolved", payload: "blue" },
    { interruptId: "a", status: "resolved", payload: { approved: true } },
  ]);
});

test("shared state goes both ways, and context follows it", async ({ stage, page }) => {
  await page.click("#count");
  const run = await stage.say("Go");
  expect(run.input).toMatchObject({ state: { count: 1 }, context: [{ description: "Count", value: "1" }] });
  run.finish(e.stateDelta({ op: "replace", path: "/count", value: 7 }));
  await expect(page.locator("#count")).toHaveText("Count 7");
  await page.reload();
  await expect(page.locator("#count")).toHaveText("Count 7");
});

test("a component gets its app's context, keeps its state and focus while text streams, and is cleaned up", async ({
  stage,
  page,
}) => {
  const run = await stage.say("Go");
  run.emit(e.call("c", "card", { tags: ["a", "b"], title: "Tide" }, "m"));
  const card = page.getByTestId("card");
  await expect(card.locator("p, i")).toHaveText(["Tide: a+b", "Acme"]);
  await card.getByRole("button").click();
  await card.getByRole("textbox").fill("Mine");

  run.finish(e.text("m", "Above"), e.text("n", "Below"), e.stateDelta({ op: "replace", path: "/count", value: 1 }));
  expect((await stage.reply(e.text("o", "After"))).messages[2].content).toBe('{"id":"ui-1","status":"rendered"}');
  await expect(page.locator(".vt-assistant")).toHaveText(["Above", "Below", "After"]);
  await expect(card.getByRole("button")).toHaveText("Clicked 1");
  await expect(card.getByRole("textbox")).toBeFocused();
  await expect(card.getByRole("textbox")).toHaveValue("Mine");

  expect((await stage.probe()).mounted).toBe(1);
  await page.getByRole("button", { name: "New chat" }).click();
  await expect.poll(async () => (await stage.probe()).mounted).toBe(0);
});

test("bad arguments, or a renderer that throws, cost one card, also after a reload", async ({ stage, page }) => {
  stage.tolerate = /Boom|reading 'join'/;
  const run = await stage.say("Go");
  run.emit(e.callStart("a", "card", "m"), e.callDelta("a", '{"title":"Fine"'));
  await expect(page.getByRole("button", { name: "card Running" })).toBeVisible();
  run.emit(e.callDelta("a", ',"tags":["x"]}'), e.callEnd("a"));
  run.finish(
    e.call("b", "card", { title: "Bad", tags: "a,b" }, "m"),
    e.call("c", "card", { title: "boom", tags: [] }, "m"),
  );
  expect((await stage.reply()).messages[3].error).toContain("tags");
  await expect
    .poll(async () => [...new Set((await stage.probe()).errors)].sort())
    .toEqual(["invalid_arguments", "render_failed"]);

  for (const reload of [false, true]) {
    if (reload) await page.reload();
    await expect(page.getByTestId("card").locator("p")).toHaveText(["Fine: x"]);
    await expect(page.locator(".vt-ui-failure")).toHaveText(Array(2).fill("This could not be shown."));
    await expect(stage.input).toBeVisible();
  }
});

test("a model's arguments never become a component's markup", async ({ stage, page }) => {
  const run = await stage.say("Go");
  const markup = "<b id=injected>x</b>";
  const args = JSON.stringify({
    tags: [],
    innerHTML: markup,
    dangerouslySetInnerHTML: { __html: markup },
    title: markup,
  });
  // Arguments are unchecked while they stream, so no schema has stripped these.
  run.emit(e.callStart("c", "card"), e.callDelta("c", args.slice(0, -1)));
  await expect(page.getByTestId("card").locator("p")).toHaveText(`${markup}:`);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("a component that throws later, of its own accord, still costs one card", async ({ stage, page }, { project }) => {
  test.skip(project.name === "element", "A plain renderer runs only when Vitrine calls it.");
  stage.tolerate = /Boom|reading 'join'/;
  const card = (id) => e.call(id, "card", { tags: [], title: id }, "m");
  (await stage.say("Go")).finish(card("a"), card("b"));
  await stage.reply();
  await stage.idle();
  await page.getByTestId("card").first().getByRole("button").click({ clickCount: 3 });
  await expect(page.locator(".vt-tool-error")).toHaveText("This could not be shown.");
  await page.getByTestId("card").getByRole("button").click();
  await page.click("#count");
  await expect(page.locator("#count, [data-testid=card] button")).toHaveText(["Count 1", "Clicked 1"]);
});
