// Seeded AG-UI event streams. Each generator takes { seed, size } and returns:
//   setup    events sent first and measured apart; `ready` is text they put on the page
//   events   the measured events, sent at `rate` per second
//   marks    marks[n] is the index of the event that completes the sentinel "zq<n>q"
//   expect   text that the final DOM must hold; `elements` is selector -> least count
//   inFrame  the content must be in a sandboxed iframe
import { createRandom } from "./lib/random.mjs";

export const sentinel = (n) => `zq${n}q`;

function createSentinels() {
  const all = [];
  return { all, next: () => all[all.push(sentinel(all.length)) - 1] };
}

// Wraps deltas in start and end events, and finds the event that completes each sentinel.
function stream(start, deltas, toEvent, ...end) {
  const marks = [];
  let tail = "";
  deltas.forEach((delta, i) => {
    tail = tail.slice(-12) + delta;
    while (tail.includes(sentinel(marks.length))) marks.push(i + 1);
  });
  return { events: [start, ...deltas.map(toEvent), ...end], marks };
}

const textStream = (deltas, messageId = "answer") =>
  stream(
    { type: "TEXT_MESSAGE_START", messageId, role: "assistant" },
    deltas,
    (delta) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta }),
    { type: "TEXT_MESSAGE_END", messageId },
  );

const toolStream = (toolCallName, deltas, toolCallId = "call") =>
  stream(
    { type: "TOOL_CALL_START", toolCallId, toolCallName, parentMessageId: "answer" },
    deltas,
    (delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta }),
    { type: "TOOL_CALL_END", toolCallId },
    { type: "TOOL_CALL_RESULT", toolCallId, messageId: "result", role: "tool", content: "done" },
  );

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

// size: bytes of markdown, in deltas of about 4 bytes.
function markdown({ seed, size = 20_000, code = true }) {
  const { word, words, int, split } = createRandom(seed);
  const { all, next } = createSentinels();
  let text = "";
  let sections = 0;
  for (; text.length < size; sections++) {
    const blocks = [
      `## ${words(4)}`,
      `${words(30)} **${words(2)}** ${words(20)} \`${word()}\` ${words(15)} ${next()}.`,
      times(5, () => `- ${words(8)} ${next()}`).join("\n"),
      `| name | note | total |\n| --- | --- | --- |\n${times(5, () => `| ${word()} | ${words(3)} ${next()} | ${int(1, 9999)} |`).join("\n")}`,
    ];
    if (code)
      blocks.push(
        `\`\`\`ts\n${times(6, () => `const ${next()} = load("${words(2)}", ${int(1, 99)});`).join("\n")}\n\`\`\``,
      );
    text += `${blocks.join("\n\n")}\n\n`;
  }
  text += `${words(5)} ${next()}`;
  const elements = { h2: sections, li: sections * 5, table: sections, pre: code ? sections : 0 };
  return { ...textStream(split(text, 2, 6)), rate: 500, expect: all, elements };
}

// size: number of deltas of plain paragraphs.
function prose({ seed, size = 2000 }) {
  const { word } = createRandom(seed);
  const { all, next } = createSentinels();
  const deltas = times(
    size,
    (i) => (i % 10 === 9 || i === size - 1 ? next() : word()) + (i % 50 === 49 ? ".\n\n" : " "),
  );
  return { ...textStream(deltas), rate: 500, expect: all };
}

// size: bytes of one block that never ends, in deltas of about 40 bytes.
const oneBlock =
  (opening, line, elements) =>
  ({ seed, size = 200_000 }) => {
    const { words, split } = createRandom(seed);
    const { all, next } = createSentinels();
    let text = opening;
    while (text.length < size) text += line(words, next());
    return { ...textStream(split(text, 30, 50)), rate: 1000, expect: all, elements: elements(all.length) };
  };

// size: number of prior messages, followed by a 1000-delta answer.
function longThread({ seed, size = 500 }) {
  const { words } = createRandom(seed);
  const messages = times(size, (i) =>
    i % 2
      ? {
          id: `m${i}`,
          role: "assistant",
          content: `${words(40)} **${words(2)}**\n\n- ${words(8)}\n- ${words(8)} prior${i}`,
        }
      : { id: `m${i}`, role: "user", content: `${words(14)} prior${i}` },
  );
  return {
    ...prose({ seed, size: 1000 }),
    setup: [{ type: "MESSAGES_SNAPSHOT", messages }],
    ready: `prior${size - 1}`,
  };
}

// size: bytes of JSON arguments, in deltas of about 16 bytes.
function toolArgs({ seed, size = 100_000 }) {
  const { words, int, split } = createRandom(seed);
  const { all, next } = createSentinels();
  const rows = [];
  for (let bytes = 0; bytes < size; bytes += JSON.stringify(rows.at(-1)).length + 1) {
    rows.push({ id: rows.length, name: words(2), note: words(6), total: int(1, 99_999), tag: next() });
  }
  const deltas = split(JSON.stringify({ rows }), 12, 20);
  return { ...toolStream("showTable", deltas), rate: 500, expect: all, elements: { tr: rows.length } };
}

// size: bytes of shared state. Of 2000 patches, every tenth changes the leaf on show.
function state({ seed, size = 1_000_000 }) {
  const { words, int } = createRandom(seed);
  const items = [];
  for (let bytes = 0; bytes < size; bytes += JSON.stringify(items.at(-1)).length + 1) {
    items.push({ id: items.length, title: words(6), body: words(20), score: int(0, 999) });
  }
  const marks = [];
  const events = times(2000, (i) => {
    const change =
      i % 10 === 9
        ? { path: "/status/label", value: sentinel(marks.push(i) - 1) }
        : { path: `/items/${int(0, items.length - 1)}/score`, value: int(0, 999) };
    return { type: "STATE_DELTA", delta: [{ op: "replace", ...change }] };
  });
  const setup = [{ type: "STATE_SNAPSHOT", snapshot: { status: { label: "state-ready" }, items } }];
  return { setup, ready: "state-ready", events, marks, rate: 500, expect: [sentinel(marks.length - 1)] };
}

// size: bytes of HTML, in deltas of about 16 bytes.
function sandbox({ seed, size = 30_000 }) {
  const { words, split } = createRandom(seed);
  const { all, next } = createSentinels();
  let html = "";
  while (html.length < size) html += `<div class="card"><h3>${words(3)}</h3><p>${words(12)} ${next()}</p></div>`;
  const css = ".card{border:1px solid #ccc;margin:4px;padding:4px}";
  const args = JSON.stringify({ initialHeight: 400, placeholderMessages: ["Building"], css, html });
  const events = toolStream("generateSandboxedUi", split(args, 12, 20));
  events.events.pop(); // A frontend tool: the client supplies the result.
  return { ...events, rate: 200, expect: all, elements: { ".card": all.length }, inFrame: true };
}

// size: rows of a templated A2UI v0.9 list. Then 500 updates of one leaf each.
function a2ui({ seed, size = 1000 }) {
  const { words, int } = createRandom(seed);
  const op = (kind, body) => ({ version: "v0.9", [kind]: { surfaceId: "list", ...body } });
  const activity = { messageId: "surface", activityType: "a2ui-surface" };
  const rows = times(size, (i) => ({ name: `${words(3)} row${i}`, status: "new" }));
  const components = [
    { id: "root", component: "List", children: { componentId: "row", path: "/rows" } },
    { id: "row", component: "Row", children: ["name", "status"] },
    { id: "name", component: "Text", text: { path: "name" } },
    { id: "status", component: "Text", text: { path: "status" } },
  ];
  const a2ui_operations = [
    op("createSurface", { catalogId: "https://a2ui.org/specification/v0_9/basic_catalog.json" }),
    op("updateComponents", { components }),
    op("updateDataModel", { path: "/", value: { rows } }),
  ];
  const latest = new Map();
  const events = times(500, (i) => {
    const path = `/rows/${int(0, size - 1)}/status`;
    latest.set(path, sentinel(i));
    const value = op("updateDataModel", { path, value: sentinel(i) });
    return { type: "ACTIVITY_DELTA", ...activity, patch: [{ op: "add", path: "/a2ui_operations/-", value }] };
  });
  const setup = [{ type: "ACTIVITY_SNAPSHOT", ...activity, content: { a2ui_operations } }];
  return {
    setup,
    ready: `row${size - 1}`,
    events,
    marks: times(500, (i) => i),
    rate: 100,
    expect: [...latest.values()],
  };
}

export const workloads = {
  markdown,
  "markdown-no-code": (options) => markdown({ ...options, code: false }),
  "long-thread": longThread,
  "tool-args": toolArgs,
  state,
  sandbox,
  a2ui,
  prose,
  fence: oneBlock(
    "```ts\n",
    (words, mark) => `const ${mark} = load("${words(4)}");\n`,
    () => ({ pre: 1 }),
  ),
  table: oneBlock(
    "| a | b |\n| - | - |\n",
    (words, mark) => `| ${words(6)} | ${mark} |\n`,
    (tr) => ({ tr }),
  ),
  paragraph: oneBlock(
    "",
    (words, mark) => `${words(30)} **${words(2)}** ${mark}. `,
    (strong) => ({ strong }),
  ),
};

// Builds a workload from "name", "name:size" or "name:size@rate". Rate 0 is a burst.
export function createWorkload(spec, seed) {
  const [, name, size, rate] = /^([^:@]+)(?::(\d+))?(?:@(\d+))?$/.exec(spec) ?? [];
  if (!workloads[name]) throw new Error(`Unknown workload: ${spec}`);
  const workload = workloads[name]({ seed, size: size && Number(size) });
  return { name, setup: [], ...workload, rate: rate ? Number(rate) : workload.rate };
}
