import { e, expect, test } from "../stage.ts";
import { briefing, edit, turn, undo } from "../turns.ts";
import { generate, NAME } from "./generate.ts";

test.use({ runtimeOptions: { openGenerativeUI: true } });

const replace = (stage, ...list) =>
  edit(stage, { id: "ui-1", replace: list.map(([source, find, text]) => ({ in: source, find, with: text })) });
const UPDATED = '{"id":"ui-1","status":"updated"}';
const inner = async (stage) => (await stage.frame.locator("body").elementHandle()).ownerFrame();

test("an edit keeps typed text, focus, scroll, and what scripts have made and changed", async ({ stage }) => {
  await stage.open();
  await generate(stage, {
    css: "h1{color:rgb(1,2,3)} ul{height:40px;overflow:auto}",
    html: '<h1 class="a">Old</h1><ul><li>First</li></ul><input aria-label="Name"><footer>End</footer>',
    jsExpressions: [
      'for (let i = 0; i < 9; i++) document.querySelector("ul").insertAdjacentHTML("beforeend", "<li>Made")',
      'document.querySelector("h1").classList.add("live"); document.querySelector("ul").scrollTop = 30',
    ],
  });
  await stage.frame.getByRole("textbox").fill("Typed");
  (await stage.say("Go")).finish(
    e.call("u", "update_ui", {
      id: "ui-1",
      replace: [
        { in: "html", find: '"a">Old', with: '"b">New $&' },
        { in: "html", find: "<li>First</li>", with: "<li>First</li><li>Second</li>" },
        { in: "css", find: "1,2,3", with: "4,5,6" },
      ],
    }),
  );
  await stage.reply();
  await expect(stage.frame.locator("h1")).toHaveText("New $&");
  await expect(stage.frame.locator("h1")).toHaveClass("live b");
  await expect(stage.frame.locator("h1")).toHaveCSS("color", "rgb(4, 5, 6)");
  await expect(stage.frame.locator("li")).toHaveText(["First", "Second", ...Array(9).fill("Made")]);
  expect(await stage.frame.locator("ul").evaluate(({ scrollTop }) => scrollTop)).toBeGreaterThanOrEqual(30);

  const run = await stage.say("Wrap it");
  await stage.frame.getByRole("textbox").focus();
  const wrap = { in: "html", find: '<input aria-label="Name">', with: '<p><b>Who?</b><input aria-label="Name"></p>' };
  run.finish(e.call("v", "update_ui", { id: "ui-1", replace: [wrap] }));
  await stage.reply();
  await expect(stage.frame.locator("p > input")).toHaveValue("Typed");
  await expect(stage.frame.locator("p > input")).toBeFocused();
});

test("changed functions reach the listeners that hold them, and state and expressions are left alone", async ({
  stage,
  page,
}) => {
  await stage.open();
  await generate(stage, {
    html: "<button>Add</button><output></output><i></i>",
    jsFunctions: `let count = 0, unused
const UNIT = "kg";
const show = () => { document.querySelector("output").textContent = \`\${count} \${UNIT}\` }
function add() { count += 1; show() }`,
    jsExpressions: [
      'document.querySelector("button").addEventListener("click", add)',
      'document.querySelector("i").append("ran")',
    ],
  });
  const click = async (text) => {
    await stage.frame.getByRole("button").click();
    await expect(stage.frame.locator("output, i")).toHaveText([text, "ran"]);
  };
  await click("1 kg");
  const changes = [
    ["jsFunctions", "+= 1; show() }", "+= step(); show() }\nfunction step() { return 10 }"],
    ["jsFunctions", '"kg"', '"lb"'],
  ];
  expect(await replace(stage, ...changes)).toBe(UPDATED);
  await click("11 lb");
  await undo(page);
  await click("12 kg");
});

test("what an edit removes returns with its listeners when that is undone", async ({ stage, page }) => {
  await stage.open();
  await generate(stage, {
    html: "<h1>Top</h1><div><button>Add</button></div>",
    jsExpressions: ['document.querySelector("button").onclick = ({ target }) => target.append("!")'],
  });
  await replace(stage, ["html", "<div><button>Add</button></div>", ""]);
  await expect(stage.frame.getByRole("button")).toHaveCount(0);
  await undo(page);
  await stage.frame.getByRole("button").click();
  await expect(stage.frame.getByRole("button")).toHaveText("Add!");
});

test("an edit of code that has already run starts the UI again, with what was typed", async ({ stage }) => {
  await stage.open();
  await generate(stage, {
    html: '<input aria-label="Name"><output></output>',
    jsFunctions: '(() => { document.querySelector("output").textContent = "Hello" })()',
  });
  await stage.frame.getByRole("textbox").fill("Typed");
  expect(await replace(stage, ["jsFunctions", "Hello", "Goodbye"])).toBe(UPDATED);
  await expect(stage.frame.locator("output")).toHaveText("Goodbye");
  await expect(stage.frame.getByRole("textbox")).toHaveValue("Typed");
});

test("an edit is whole or nothing, and its refusal says how to try again", async ({ stage }) => {
  stage.tolerate = /Unexpected|missing is not/;
  await stage.open();
  await generate(stage, { html: "<h1>Title</h1><p>Rain in Oslo</p><p>Rain in Rome</p>", jsFunctions: "\nconst a = 1" });
  const title = ["html", "Title", "Changed"];
  expect(await replace(stage, title, ["html", "Rain", "Sun"])).toMatch(/replace.1: find matches 2 places.*Oslo.*Rome/);
  expect(await replace(stage, title, ["html", "Rain in Olso", ""])).toMatch(
    /nothing in html. The nearest text is .*Oslo/,
  );
  expect(await replace(stage, title, ["jsFunctions", "= 1", "= )"])).toMatch(
    /jsFunctions, line 2 \(const a = \)\) threw SyntaxError/,
  );
  expect(await replace(stage, title, ["jsFunctions", "= 1", "= missing"])).toMatch(/line 2 .* threw ReferenceError/);
  await expect(stage.frame.locator("h1")).toHaveText("Title");
  expect(await (await inner(stage)).evaluate("a")).toBe(1);
});

test("a script error is the call's result, with its line, and a later one is context", async ({ stage, page }) => {
  stage.tolerate = /not defined|Late/;
  await stage.open();
  const args = {
    html: "<button onclick=late()>Go</button>",
    jsFunctions: 'function late() {\n  throw new Error("Late")\n}',
  };
  (await stage.say("Go")).finish(e.call("a", NAME, { ...args, jsExpressions: ["1", "await 0;\ndraw()"] }));
  const repair = await stage.next();
  expect(repair.input.messages.at(-1).content).toContain(
    "jsExpressions.1, line 2 (draw()) threw ReferenceError: draw is not defined",
  );
  repair.finish(e.call("b", NAME, args));
  expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
  await expect(page.locator("iframe, .vt-ui-failure")).toHaveCount(1);

  await stage.frame.getByRole("button").click();
  await expect(page.getByText("Part of this did not work.")).toBeVisible();
  const next = await turn(stage, e.call("c", "add", { a: 1, b: 1 }));
  expect(briefing(next)[0].errors).toEqual(['jsFunctions, line 2 (throw new Error("Late")) threw Error: Late.']);
});

test("an expression that never ends does not hold up the turn", async ({ stage }) => {
  await stage.open();
  const { messages } = await generate(stage, { html: "<p>Hi", jsExpressions: ["await new Promise(() => {})"] });
  expect(messages.at(-1).content).toBe('{"id":"ui-1","status":"rendered"}');
  expect(await replace(stage, ["html", "Hi", "Ho"])).toBe(UPDATED);
});

test("a call that reuses an id is a UI of its own, whose functions run", async ({ stage }) => {
  await stage.open("sandbox");
  const booking = (seats) => ({
    html: "<p>",
    jsExpressions: [`await Websandbox.connection.remote.book({ seats: ${seats} })`],
  });
  await generate(stage, booking(1));
  (await stage.say("Again")).finish(e.call("c", NAME, booking(2), "later"));
  expect((await stage.reply()).messages.at(-1).content).toBe('{"id":"ui-2","status":"rendered"}');
  expect((await stage.probe()).handled).toEqual(["book", "book"]);
});
