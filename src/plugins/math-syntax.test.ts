import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse } from "../markdown/parse.ts";
import { MarkdownStream } from "../markdown/stream.ts";
import { MATH_SYNTAX } from "./math-syntax.ts";

const mathIn = (tokens) =>
  tokens.flatMap((token) =>
    token.type === "math" ? `${token.isBlock ? "block " : ""}${token.children}` : mathIn(token.children ?? []),
  );

const CASES = [
  ["So $a_1*b$ and \\(c*d\\).", ["a_1*b", "c*d"]],
  ["From $5 to $10, or US$5-$6.", []],
  ["A \\$ and `$x$` and $ y $", []],
  ["Thus $$x$$ and \\[y\\]", ["block x", "block y"]],
  ["$$\na\n\n- b\n=\n$$\n\nAfter", ["block a\n\n- b\n="]],
  ["- **设$x$为**\n- \\[\n  z\n  \\]", ["x", "block z"]],
  ["```sh\necho $a$b\n```", []],
];

test.each(CASES)("%j", (text, expected) => {
  expect(mathIn(parse(text, MATH_SYNTAX))).toEqual(expected);
  expect(mathIn(parse(text))).toEqual([]);
});

test("a stream finds the same maths before it ends, however it is split", async () => {
  const property = fc.property(
    fc.array(fc.constantFrom(...CASES), { maxLength: 12 }),
    fc.integer({ min: 1, max: 30 }),
    (cases, size) => {
      const text = cases.map(([source]) => `${source}\n\nText\n\n`).join("");
      const stream = new MarkdownStream(MATH_SYNTAX);
      for (let end = 0; end < text.length; end += size) stream.read(text.slice(0, end), true);
      expect(mathIn(stream.read(text, true).blocks)).toEqual(cases.flatMap(([, expected]) => expected));
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});
