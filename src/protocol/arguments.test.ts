import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseArguments, readArguments } from "./arguments.ts";
import { call, result, run } from "./fixtures/events.ts";
import { Fold } from "./fold.ts";
import { withHistory } from "./history.ts";
import { PartialJson } from "./partial-json.ts";

const { raw } = String;

test.for([
  ["raw control characters", '{"a":"1\n2\t3\r"}', { a: "1\n2\t3\r" }],
  ["trailing commas", '{"a":[1,],"b":",]",}', { a: [1], b: ",]" }],
  ["invalid escapes", raw`{"a":"\d+\.\"","b":"C:\Users"}`, { a: raw`\d+\."`, b: raw`C:\Users` }],
  ["escaped apostrophes", raw`{"a":"it\'s","b":"it's"}`, { a: "it's", b: "it's" }],
  ["a code fence", '```json\n{"a":"```"}\n```', { a: "```" }],
  ["a code fence on one line", '```{"a":1}```', { a: 1 }],
  ["double encoding", JSON.stringify('{"a":"1\n2"}'), { a: "1\n2" }],
  ["Python's literals", '{"a":True,"b":[False,None],"c":"None"}', { a: true, b: [false, null], c: "None" }],
  ["single quotes", raw`{'a':'say "it\'s"','b':"it's"}`, { a: `say "it's"`, b: "it's" }],
  ["comments", '{"a":1, // one\n/* two **/"b":"http://x/*"}', { a: 1, b: "http://x/*" }],
  ["unquoted keys", "{a: 1, None : -2.5e3, größe: true}", { a: 1, None: -2500, größe: true }],
])("arguments with %s are repaired", ([, text, expected]) => {
  const { value, repairs } = parseArguments(text);
  expect(value).toEqual(expected);
  expect(repairs).not.toEqual([]);
});

test.for([
  ["an unescaped quote", '{"a":1,"body":"say "hi" now"}'],
  ["an unescaped quote before what looks like a comment", '{"body":"<a href="//x.example">x</a>"\n}'],
  ["an unescaped apostrophe", "{'body':'it's'}"],
  ["backslashes that may or may not be escapes", raw`{"body":"C:\new\docs"}`],
  ["such backslashes in separate strings", raw`{"a":"C:\docs","body":"C:\temp"}`],
  ["a hexadecimal escape", raw`{"body":"\x41"}`],
  ["an escaped apostrophe inside quoted code", raw`{"body":"alert('it\'s')"}`],
  ["a missing comma", '{"body":[1 2]}'],
  ["a comment inside a number", '{"body":1/**/2}'],
  ["a missing item", '{"body":[1,,2]}'],
  ["two objects", '{"body":1}{"body":2}'],
  ["prose after the object", '{"body":1} or 2'],
  ["a truncated string", '{"a":1,"body":"line\none'],
  ["a truncated object inside a complete string", JSON.stringify('{"body":1')],
])("arguments with %s are rejected, and the error names the field", ([, text]) => {
  expect(() => parseArguments(text)).toThrow(/^body: /);
});

test.for(['{"a":NaN}', '{"a":undefined}', '{"a":007}', '{"a":word}', '{"a":[1,...]}', '{"a":1}}', "```json"])(
  "%s is rejected",
  (text) => expect(() => parseArguments(text)).toThrow(SyntaxError),
);

test("repaired arguments are held to the depth limit", () => {
  expect(() => parseArguments(`{a:${"[".repeat(300)}${"]".repeat(300)}}`)).toThrow("jsonDepth");
});

test("megabytes of malformed text are repaired", () => {
  const html = "<p class='a'>\n".repeat(150_000);
  expect(readArguments(`{"html":"${html}"}`).html === html).toBe(true);
});

const text = fc.string({ unit: fc.constantFrom(..."a1 \n\t\"'\\/*,:{}[]`é😀", "True"), maxLength: 8 });
const { object } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, text, fc.integer(), fc.boolean(), fc.constant(null), tie("array"), tie("object")),
  array: fc.array(tie("value"), { maxLength: 3 }),
  object: fc.dictionary(text, tie("value"), { maxKeys: 3, noNullPrototype: true }),
}));
const dialect = fc.record({
  quote: fc.constantFrom('"', "'"),
  separator: fc.constantFrom(",", " , ", ", // note\n", "/* note */,"),
  hasRawWhitespace: fc.boolean(),
  hasPythonLiterals: fc.boolean(),
  hasTrailingComma: fc.boolean(),
  fence: fc.constantFrom("", "```json\n"),
});

function serializeValue(value, options) {
  const { quote, separator, hasRawWhitespace, hasPythonLiterals, hasTrailingComma } = options;
  const joinItems = (items) => items.join(separator) + (hasTrailingComma && items.length ? separator : "");
  if (typeof value === "string") {
    const escaped = value.replaceAll("\\", "\\\\").replaceAll(quote, `\\${quote}`);
    return quote + (hasRawWhitespace ? escaped : escaped.replaceAll("\n", "\\n").replaceAll("\t", "\\t")) + quote;
  }
  if (Array.isArray(value)) return `[${joinItems(value.map((item) => serializeValue(item, options)))}]`;
  if (value && typeof value === "object")
    return `{${joinItems(Object.entries(value).map((pair) => pair.map((part) => serializeValue(part, options)).join(":")))}}`;
  return (hasPythonLiterals && { true: "True", false: "False", null: "None" }[value]) || String(value);
}
const malformed = fc.tuple(object, dialect).map(([value, options]) => ({
  value,
  written: options.fence + serializeValue(value, options),
}));

test("valid JSON is read as JSON.parse reads it, with no repair", async () => {
  await fc.assert(
    fc.property(object, (value) => {
      expect(parseArguments(JSON.stringify(value))).toEqual({ value, repairs: [] });
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("any combination of these faults yields the intended value, and no prefix of it is accepted", async () => {
  await fc.assert(
    fc.property(malformed, ({ value, written }) => {
      expect(readArguments(written)).toEqual(value);
      const prefixes = Array.from({ length: written.length - 1 }, (_, index) => written.slice(0, index + 1));
      expect(prefixes.filter((prefix) => readArguments(prefix) !== undefined)).toEqual([]);
    }),
    { seed: 2, numRuns: 300 },
  );
});

test("the streaming parser reaches the same value at any chunk size", async () => {
  await fc.assert(
    fc.property(malformed, fc.integer({ min: 1, max: 9 }), ({ value, written }, chunkSize) => {
      const json = new PartialJson();
      for (let end = chunkSize; end < written.length; end += chunkSize) json.read(written.slice(0, end));
      expect(json.read(written)).toEqual(value);
      expect(json.finished).toEqual(new Set(Object.keys(value)));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test("the streaming parser continues after a raw newline, and does not finish an ambiguous string", () => {
  const json = new PartialJson();
  expect(json.write('{"html":"one\ntw')).toEqual({ html: "one\ntw" });
  json.write(raw`o","path":"C:\new\docs"}`);
  expect([...json.finished]).toEqual(["html"]);
});

test.for([
  ['{ "a": "1" }', '{ "a": "1" }'],
  ['{"a":"1\n2"}', raw`{"a":"1\n2"}`],
  [JSON.stringify('{"a":1}'), '{"a":1}'],
  ['{"a":', "{}"],
  ["[1]", "{}"],
  ["", "{}"],
])("history has %j as %j, before and after the call's result", ([written, expected]) => {
  const fold = new Fold();
  for (const events of [call("c", "f", written), result("c", "Done")]) {
    for (const event of run(events)) fold.apply(event);
    expect(withHistory({}, fold).messages[0].toolCalls[0].function.arguments).toBe(expected);
  }
});
