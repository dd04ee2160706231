import { nice, ticks } from "d3-array";
import { arc, area, curveMonotoneX, line, pie } from "d3-shape";
import { type JsonObject, own } from "../../protocol/json.ts";
import { h } from "../../view/jsx.ts";
import type { ViewNode } from "../../view/nodes.ts";
import { toText } from "../resolve.ts";

export interface ChartProps {
  type: string;
  rows: JsonObject[];
  x: string;
  series: { key: string; label?: unknown }[];
}

/** What is drawn: a name for each row, and for each series a value in each. A gap is `NaN`. */
interface Plot {
  names: string[];
  series: { name: string; values: number[] }[];
}

const MAX_LABELS = 7;
/** More points than this are too narrow to point at, and get no tooltips. */
const MAX_TOOLTIPS = 400;

const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumSignificantDigits: 4 });
const colour = (index: number) => `vt-a2-series-${index % 6}`;
const entry = (index: number, text: string, value?: string) => (
  <span class="vt-a2-entry">
    {[<span class={`vt-a2-swatch ${colour(index)}`} />, text, value && <span class="vt-a2-reading">{value}</span>]}
  </span>
);
const shown = (value = Number.NaN) => (Number.isNaN(value) ? "–" : value.toLocaleString());

function drawPie({ names, series: [first] }: Plot): ViewNode {
  const values = (first?.values ?? []).map((value) => Math.max(value, 0));
  const total = values.reduce((sum, value) => sum + value, 0) || 1;
  const slice = arc<{ startAngle: number; endAngle: number }>()
    .innerRadius(29)
    .outerRadius(48)
    .padAngle(0.025)
    .cornerRadius(1.5);
  return (
    <div class="vt-a2-pie">
      <svg class="vt-a2-ring" viewBox="-50 -50 100 100" aria-hidden="true">
        {pie<number>()
          .sort(null)(values)
          .map((angles, index) => (
            <path class={`vt-a2-slice ${colour(index)}`} d={slice(angles)}>
              <title>{`${names[index]}: ${shown(values[index])}`}</title>
            </path>
          ))}
      </svg>
      <div class="vt-a2-field">
        {names.map((name, index) => entry(index, name, `${Math.round(((values[index] ?? 0) / total) * 100)}%`))}
      </div>
    </div>
  );
}

/** The marks are stretched SVG and the words are HTML, so a chart fits any width without measuring or redrawing. */
function drawAxes(type: string, { names, series }: Plot): ViewNode {
  const known = series.flatMap(({ values }) => values.filter(Number.isFinite));
  const [least, most] = [known.reduce((a, b) => Math.min(a, b), 0), known.reduce((a, b) => Math.max(a, b), 0)];
  const [low, high] = nice(least, most > least ? most : 1, 4);
  const y = (value: number) => ((high - value) / (high - low)) * 100;
  const band = 100 / names.length;
  const x = (_: unknown, index: number) => (index + 0.5) * band;
  const trace = line<number>(x, y).defined(Number.isFinite).curve(curveMonotoneX);
  const fill = area<number>(x, y(0), y).defined(Number.isFinite).curve(curveMonotoneX);

  const marks = series.map(({ values }, index) => {
    const width = (band * 0.7) / series.length;
    const bar = (value: number, row: number) =>
      Number.isFinite(value)
        ? `M${(row + 0.15) * band + index * width} ${y(0)}V${y(value)}h${width * 0.92}V${y(0)}Z`
        : "";
    if (type === "bar") return <path class={`vt-a2-slice ${colour(index)}`} d={values.map(bar).join("")} />;
    return [
      type === "area" && <path class={`vt-a2-area ${colour(index)}`} d={fill(values)} />,
      <path class={`vt-a2-trace ${colour(index)}`} d={trace(values)} />,
    ];
  });
  const every = Math.ceil(names.length / MAX_LABELS);
  const column = (name: string, row: number) => (
    <div
      class="vt-a2-point"
      data-late={row >= names.length / 2 || undefined}
      tabIndex={names.length > 12 ? undefined : 0}
    >
      <div class="vt-a2-tooltip" role="tooltip">
        {[name, series.map(({ name, values }, index) => entry(index, name, shown(values[row])))]}
      </div>
    </div>
  );
  return [
    <div class="vt-a2-plot">
      {ticks(low, high, 4).map((tick) => (
        <div class="vt-a2-tick" style={{ top: `${y(tick)}%` }} data-label={compact.format(tick)} />
      ))}
      <svg class="vt-a2-marks" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        {marks}
      </svg>
      {names.map(
        (name, row) =>
          row % every === 0 && (
            <span class="vt-a2-name" style={{ left: `${x(0, row)}%`, maxWidth: `${band * every}%` }}>
              {name}
            </span>
          ),
      )}
      {names.length <= MAX_TOOLTIPS && names.map(column)}
    </div>,
    series.length > 1 && <div class="vt-a2-legend">{series.map(({ name }, index) => entry(index, name))}</div>,
  ];
}

export function drawChart({ type, rows, x, series }: ChartProps, amountOf: (value: unknown) => number): ViewNode {
  const plot = {
    names: rows.map((row) => toText(own(row, x))),
    series: series.map(({ key, label = key }) => ({
      name: toText(label),
      values: rows.map((row) => amountOf(own(row, key))),
    })),
  };
  return type === "pie" ? drawPie(plot) : drawAxes(type, plot);
}
