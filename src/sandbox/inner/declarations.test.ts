import { expect, test } from "vitest";
import { outline } from "./declarations.ts";

const values = (code) => Object.fromEntries(outline(code).declarations.map(({ name, value }) => [name, value]));

test("declarations are found with or without semicolons, whatever their strings and patterns hold", () => {
  const code = `let a = 1, b
const pattern = /[};]/g, text = \`\${{ x: "}" }.x}; let no\`
// const comment = 1
var sum = a
  + 2
async function* load(options = {}) { let inner = 1 } class Box extends Object { open() {} }
const later = async () => {}`;
  expect(values(code)).toEqual({
    a: "1",
    b: "undefined",
    pattern: "/[};]/g",
    text: expect.stringMatching(/^`.*let no`$/),
    sum: "a\n  + 2",
    load: "async function* (options = {}) { let inner = 1 }",
    Box: "class Box extends Object { open() {} }",
    later: "async () => {}",
  });
  expect(outline(code).rest).toBe("");
});

test("what a script does is told apart from what it declares, however it is laid out", () => {
  const { rest, declarations } = outline("if (a) { go() } function go() {}\nconst { x } = y\nfor (let i of z) go(i)");
  expect(declarations.map(({ name }) => name)).toEqual(["go"]);
  expect(rest).toBe(outline("if(a){go()}\nconst {x}=y; /* loop */ for(let i of z)go(i)").rest);
});
