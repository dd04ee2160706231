import { computed, effect } from "@preact/signals-core";
import { expect, test, vi } from "vitest";
import { BASIC, EXTENDED, ICON_NAMES } from "./catalog.ts";
import { iconNamed } from "./components/icons.ts";
import { VIEWS } from "./components/index.ts";
import { formatDate } from "./format-date.ts";
import { messagesIn, messagesInCall } from "./normalise.ts";
import { compile } from "./pattern.ts";
import { Processor } from "./processor.ts";
import { describeTool } from "./prompt.ts";
import { resolve } from "./resolve.ts";

const surfaceId = "s";
const text = (id, value = id) => ({ id, component: "Text", text: value });
const column = (id, children) => ({ id, component: "Column", children });
const data = (path, value) => ({ version: "v0.9", updateDataModel: { surfaceId, path, value } });

function fed(messages) {
  const processor = new Processor(() => EXTENDED);
  processor.feed("a", messages);
  return { processor, surface: processor.surfaces.value.get(surfaceId)?.surface, problem: processor.problemOf("a") };
}
const called = (components, model) => fed(messagesInCall({ surfaceId, components, data: model }));

const FLAT = [
  { envelope: "surfaceUpdate", surfaceId, catalogId: "basic" },
  { envelope: "surfaceUpdate", surfaceId, components: [text("root", { path: "/tide/height" })] },
  { envelope: "dataModelUpdate", surfaceId, path: "/tide/height", value: 4 },
];

test.for([
  ["flat envelopes", FLAT],
  ["JSONL with CRLF and blank lines", FLAT.map((line) => JSON.stringify(line)).join("\r\n\r\n")],
  ["a JSON string", JSON.stringify({ a2ui_operations: FLAT })],
  ...["1.0", "v1.0"].map((version) => [
    version,
    [
      {
        version,
        createSurface: {
          surfaceId,
          components: [text("root", { "@path": "/tide/height" })],
          dataModel: { tide: { height: 4, old: 1 } },
        },
      },
      { ...data("/tide/old", null), version },
    ],
  ]),
  [
    "0.8",
    [
      {
        surfaceUpdate: {
          surfaceId,
          components: [{ id: "top", component: { Text: { text: { path: "/tide/height" } } } }],
        },
      },
      { dataModelUpdate: { surfaceId, contents: [{ key: "tide", valueMap: [{ key: "height", valueNumber: 4 }] }] } },
      { beginRendering: { surfaceId, root: "top" } },
    ],
  ],
])("%s read as 0.9 does", ([, given]) => {
  const { surface, problem } = fed(messagesIn(given));
  expect([problem, surface.data.get([]), surface.component(surface.root.value).definition.text]).toEqual([
    undefined,
    { tide: { height: 4 } },
    { path: "/tide/height" },
  ]);
});

test("components and data may come as strings of JSON", () => {
  const { surface, problem } = called(JSON.stringify([text("root")]), '{"n":1}');
  expect([problem, surface.data.get(["n"])]).toEqual([undefined, 1]);
});

test.for([
  [
    "an unknown component",
    [column("root", ["a", "b"]), { id: "a", component: "Map" }],
    /Map "a": component expected one of Text/,
  ],
  ["a wrong property", [column("root", ["a", "b"]), text("a", 5)], /Text "a": text expected string/],
  [
    "an unknown property",
    [column("root", ["a", "b"]), { ...text("a"), size: 3 }],
    /Text "a": size is not a known property/,
  ],
  ["a dangling child", [column("root", ["a", "b"])], /"root" has the child "a", which is not defined/],
  ["a cycle", [column("root", ["a", "b"]), column("a", ["root"])], /"root" contains itself/],
  ["no root", [], /no component with the id "root"/],
])("%s is named, and the rest stands", ([, components, expected]) => {
  const { surface, problem } = called([...components, text("b")]);
  expect([problem, surface.component("b").definition, surface.tree.value.refusal]).toEqual([
    expect.stringMatching(expected),
    text("b"),
    undefined,
  ]);
});

test("a tree that doubles at each level, or nests too deeply, is refused by name before it is drawn", () => {
  const chain = (length, width) =>
    Array.from({ length }, (_, i) => column(i ? `c${i}` : "root", Array(width).fill(`c${i + 1}`)));
  expect(called(chain(60, 2)).surface.tree.value.refusal).toContain("a2ui.limits.nodes");
  expect(called(chain(5000, 1)).surface.tree.value.refusal).toContain("a2ui.limits.depth");
});

test("a write cannot pollute a prototype, or ask for a vast list", () => {
  const { surface, problem } = fed([data("/__proto__/admin", true), data("/rows/999999999", 1)]);
  expect([JSON.stringify(surface.data.get([])), {}.admin, problem]).toEqual([
    '{"__proto__":{"admin":true}}',
    undefined,
    expect.stringContaining("no place"),
  ]);
});

test("a restated snapshot keeps what the person typed, and the agent's own later write does not", () => {
  const { processor, surface } = fed([data("/", { name: "", rows: [1] })]);
  surface.entries.enter(["name"], "Ann");
  processor.feed("a", [data("/", { name: "", rows: [1, 2] })]);
  expect(surface.data.get([])).toEqual({ name: "Ann", rows: [1, 2] });
  processor.feed("b", [data("/name", "")]);
  expect(surface.data.get(["name"])).toBe("");
});

test.for([1000, 10_000])(
  "with %i rows, a leaf update reaches one reader, and copies no list after the first",
  (count) => {
    const rows = Array.from({ length: count }, () => Object.freeze({ status: "new" }));
    const messages = messagesInCall({
      surfaceId,
      components: [column("root", { componentId: "row", path: "/rows" }), text("row", { path: "status" })],
      data: { rows: Object.freeze(rows) },
    });
    const { processor, surface } = fed(messages);
    const runs = [];
    for (const index of rows.keys()) effect(() => void runs.push(surface.data.get(["rows", String(index), "status"])));
    const tree = computed(() => surface.tree.value);
    const surveyed = tree.value;
    processor.feed("a", [...messages, data("/rows/1/status", "one")]);
    const slice = vi.spyOn(Array.prototype, "slice");
    processor.feed("b", [data("/rows/7/status", "two")]);
    const copied = slice.mock.contexts.filter((list) => list.length >= count);
    slice.mockRestore();
    expect([runs.slice(count), copied, tree.value === surveyed]).toEqual([["one", "two"], [], true]);
  },
);

test("a pattern that backtracks without end in JavaScript gives its answer, and lookaheads at the start work", () => {
  expect(compile("^(a+)+$")(`${"a".repeat(5000)}!`)).toBe(false);
  const strong = compile("^(?=.*[A-Z])(?!.*\\s).{4,}$");
  expect(["Tide", "tide", "Ti de", "Ti"].map(strong)).toEqual([true, false, false, false]);
  expect(() => compile("(a)\\1")).toThrow();
});

test("a template that calls itself through the data is a fault, not a hang", () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: A2UI writes its templates so
  const loop = "${formatString(value: ${/loop})}".repeat(50);
  const { surface } = fed([data("/loop", loop)]);
  const faults = [];
  resolve(
    { call: "formatString", args: { value: loop } },
    { data: surface.data, path: [], onFault: (fault) => faults.push(fault) },
  );
  expect(faults).toEqual(["templates are nested too deeply"]);
});

test("a date is shown as it was written, with quoted words left alone", () => {
  expect(formatDate("2027-03-01T23:05:00-08:00", "EEEE, MMM d 'at' h:mm a", "en-US")).toBe("Monday, Mar 1 at 11:05 PM");
  expect([formatDate("2027-03-01", "d"), formatDate("soon", "d"), formatDate(undefined, "d")]).toEqual(["1", "", ""]);
});

test("every component has a view and every icon a drawing, and the model is told the basic catalog in under 8 kB", () => {
  expect(Object.keys(VIEWS).sort()).toEqual(Object.keys(EXTENDED).sort());
  expect([Object.keys(BASIC).length, ICON_NAMES.length]).toEqual([18, 59]);
  for (const name of ICON_NAMES) expect(iconNamed(name)).not.toEqual(iconNamed("unknown"));
  expect(Buffer.byteLength(JSON.stringify(describeTool("render_a2ui", BASIC)))).toBeLessThan(8000);
});
