import { e, expect, listen, test } from "../stage.ts";

const DOCUMENT = `# Tides

**注意：**出航します, **$12** or $15 at port_name, and <img src=x onerror=alert(1)>.

- [x] one
- two with \`code\` and a [link](https://example.com/)

| a | b |
| - | -: |
| 1 | 2 |

\`\`\`ts
const tide = "high";
\`\`\`

[bad](javascript:alert(1)) end`;

test("markdown streams without flicker, and ends as it is drawn after a reload", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  const reply = page.locator(".vt-assistant");
  run.emit(e.textStart("m"));
  for (const delta of DOCUMENT.match(/.{1,4}/gs)) {
    run.emit(e.textDelta("m", delta));
    const shown = await page.evaluate(async () => {
      await new Promise((resolve) => setTimeout(() => requestAnimationFrame(resolve), 10));
      return document.querySelector(".vt-assistant")?.textContent ?? "";
    });
    expect(shown).not.toMatch(/\*|`|\||#/);
  }
  run.finish(e.textEnd("m"));
  await stage.idle();

  await expect(reply.locator("strong")).toHaveText(["注意：", "$12"]);
  await expect(reply).toContainText("or $15 at port_name, and <img src=x onerror=alert(1)>.");
  await expect(reply.locator("a, img")).toHaveCount(1);
  await expect(reply.locator("td")).toHaveText(["1", "2"]);
  await expect(reply.locator(".vt-md-keyword")).toHaveText("const");
  const markup = () => reply.evaluate((element) => element.innerHTML.replace(/<!--.*?-->/g, ""));
  const streamed = await markup();
  await page.reload();
  await expect.poll(markup).toBe(streamed);
});

for (const count of [10, 1000]) {
  test(`one token changes one block of one message, with ${count} messages`, async ({ stage, page }) => {
    await stage.open();
    const run = await stage.say("Go");
    const history = Array.from({ length: count }, (_, i) => ({
      id: `h${i}`,
      role: i % 2 ? "assistant" : "user",
      content: `**Old** ${i}`,
    }));
    run.emit(e.snapshot(...history), e.textStart("m"), e.textDelta("m", "First.\n\nSecond.\n\nThird"));
    await expect(page.getByText("Third")).toBeVisible();
    await page.evaluate(() => {
      window.changed = [];
      const note = ({ target }) => window.changed.push((target.closest ? target : target.parentElement).textContent);
      const all = { subtree: true, childList: true, characterData: true, attributes: true };
      new MutationObserver((records) => records.forEach(note)).observe(document.body, all);
    });
    run.emit(e.textDelta("m", " token"));
    await expect(page.getByText("Third token")).toBeVisible();
    expect(await page.evaluate(() => window.changed)).toEqual(["Third token"]);
  });
}

test("an image from a model loads only on a click, unless its origin is allowed", async ({ stage, page }) => {
  const hits = [];
  const host = await listen(
    (req, res) =>
      hits.push(req.url) &&
      res.setHeader("content-type", "image/svg+xml").end('<svg xmlns="http://www.w3.org/2000/svg"/>'),
  );
  await stage.open();
  (await stage.say("Go")).finish(e.text("m", `![chart](${host.url}/secret)`));
  const blocked = page.getByRole("button", { name: new URL(host.url).host });
  await stage.idle();
  await expect(blocked).toBeVisible();
  expect(hits).toEqual([]);
  await blocked.click();
  await expect.poll(() => hits).toEqual(["/secret"]);
  await stage.open(`allow=${host.url}`);
  await expect(page.getByAltText("chart")).not.toHaveJSProperty("naturalWidth", 0);
  host.close();
});

test("reasoning is folded away, and code can be copied", async ({ stage, page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await stage.open();
  (await stage.say("Go")).finish(e.reasoning("r", "Nine plus two"), e.text("m", "```\n11\n```"));
  await expect(page.getByText("Nine plus two")).toBeHidden();
  await page.getByText("Reasoning").click();
  await expect(page.getByText("Nine plus two")).toBeVisible();
  await page.getByRole("button", { name: "Copy code" }).click();
  await expect(page.getByRole("button", { name: "Copied" })).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe("11");
});

test("a cut stream keeps its text, shows the cause across a reload, and can be retried", async ({ stage, page }) => {
  await stage.open();
  (await stage.say("Go")).end(e.textStart("m"), e.textDelta("m", "The fare is 1"));
  await expect(page.getByRole("alert")).toContainText("ended before it was finished");
  await page.reload();
  await page.getByRole("button", { name: "Retry" }).click();
  await stage.reply(e.text("n", "The fare is 12."));
  await expect(page.locator(".vt-assistant, .vt-marker")).toHaveText([
    "The fare is 1",
    "Interrupted",
    "The fare is 12.",
  ]);
  await expect(page.getByRole("alert")).toHaveCount(0);
});

test("Stop aborts the agent, keeps the text, is marked across a reload and is no error", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  run.emit(e.textStart("m"), e.textDelta("m", "So far"));
  await expect(page.getByText("So far")).toBeVisible();
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(page.locator(".vt-assistant, .vt-marker")).toHaveText(["So far", "Stopped"]);
  expect([run.context.signal.aborted, (await stage.probe()).errors]).toEqual([true, []]);
  await page.reload();
  await expect(page.locator(".vt-assistant, .vt-marker")).toHaveText(["So far", "Stopped"]);
});

test("a reload in the middle of a reply only detaches, and the page follows it again", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("Go");
  run.emit(e.textStart("m"), e.textDelta("m", "One"));
  await page.reload();
  await expect(page.locator(".vt-assistant")).toHaveText("One");
  run.finish(e.textDelta("m", " two"), e.textEnd("m"));
  await expect(page.locator(".vt-assistant")).toHaveText("One two");
  await stage.idle();
  expect(run.context.signal.aborted).toBe(false);
});

test("a message typed during a reply shows as queued, and then runs", async ({ stage, page }) => {
  await stage.open();
  const run = await stage.say("One");
  const second = stage.say("Two");
  await expect(page.locator("[data-queued]")).toHaveText("Two");
  run.finish(e.text("a", "1"));
  (await second).finish(e.text("b", "2"));
  await expect(page.locator(".vt-user, .vt-assistant")).toHaveText(["One", "1", "Two", "2"]);
});

test("two chats with different ids keep apart, and New chat starts a thread that a reload returns to", async ({
  stage,
  page,
}) => {
  await stage.open("threads=a,b");
  (await stage.say("Left", stage.input.first())).finish(e.text("m", "Here"));
  await expect(page.locator(".vt-messages")).toHaveText([/Left\s*Here/, "How can I help?"]);

  await stage.open();
  (await stage.say("Old")).finish();
  await page.getByRole("button", { name: "New chat" }).click();
  await expect(page.getByText("How can I help?")).toBeVisible();
  (await stage.say("New")).finish();
  await page.reload();
  await expect(page.locator(".vt-user")).toHaveText(["New"]);
});
