import { isObject, type JsonObject, own } from "../../protocol/json.ts";
import { h } from "../../view/jsx.ts";
import { lazy } from "../../view/lazy.ts";
import type { ComponentView } from "../instance.ts";
import { toText } from "../resolve.ts";
import type { ChartProps } from "./chart.tsx";
import { iconNamed } from "./icons.ts";

const charts = lazy(() => import("./chart.tsx"), "charts stay empty");

/** A binding may give anything, or nothing yet. */
const rowsOf = (value: unknown): JsonObject[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** The number in a cell such as `"$1,200"` or `"-4.5%"`. */
function amountOf(value: unknown): number {
  return typeof value === "number"
    ? value
    : Number(/^([-+]?)\p{Sc}?([\d,]*\.?\d+)\s?%?$/u.exec(toText(value))?.slice(1).join("").replaceAll(",", ""));
}

const collator = new Intl.Collator(undefined, { numeric: true });

export const Table: ComponentView<{ columns: { key: string; label: unknown }[]; rows: unknown; caption?: unknown }> = (
  { columns, rows: given, caption },
  self,
) => {
  const order = self.state<{ key: string; sign: number } | undefined>("order", undefined);
  const rows = rowsOf(given);
  const isBlank = (value: unknown) => value == null || value === "";
  const numeric = new Set(
    columns.flatMap(({ key }) =>
      rows.length && rows.every((row) => isBlank(own(row, key)) || !Number.isNaN(amountOf(own(row, key)))) ? key : [],
    ),
  );
  if (order.value) {
    const { key, sign } = order.value;
    const compare = (a: unknown, b: unknown) =>
      numeric.has(key) ? amountOf(a) - amountOf(b) : collator.compare(toText(a), toText(b));
    // Blanks go last either way.
    rows.sort(
      (a, b) => Number(isBlank(own(a, key))) - Number(isBlank(own(b, key))) || sign * compare(own(a, key), own(b, key)),
    );
  }
  const sortBy = (key: string) => () => {
    order.value = { key, sign: order.value?.key === key ? -order.value.sign : 1 };
  };
  const cellClass = (key: string) => (numeric.has(key) ? "vt-a2-cell vt-a2-number" : "vt-a2-cell");
  return (
    <div class="vt-a2-scroll" tabIndex={0}>
      <table class="vt-a2-table">
        {caption != null && <caption class="vt-a2-title">{toText(caption)}</caption>}
        <thead>
          <tr>
            {columns.map(({ key, label }) => (
              <th
                class={cellClass(key)}
                scope="col"
                aria-sort={order.value?.key === key ? (order.value.sign > 0 ? "ascending" : "descending") : undefined}
              >
                <button class="vt-a2-sort" type="button" onClick={sortBy(key)}>
                  {toText(label)}
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map(({ key }) => (
                <td class={cellClass(key)}>{toText(own(row, key))}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
};

export const Chart: ComponentView<Omit<ChartProps, "rows"> & { data: unknown; title?: unknown }> = ({
  data,
  title,
  ...chart
}) => (
  <figure class="vt-a2-chart" use={charts.load}>
    {title != null && <figcaption class="vt-a2-title">{toText(title)}</figcaption>}
    {charts.get()?.drawChart({ ...chart, rows: rowsOf(data) }, amountOf)}
  </figure>
);

export const Metric: ComponentView<{ label: unknown; value: unknown; change?: unknown; tone?: string }> = ({
  label,
  value,
  change,
  tone,
}) => (
  <div class="vt-a2-metric" data-tone={tone}>
    <span class="vt-a2-hint">{toText(label)}</span>
    <span class="vt-a2-figure">{typeof value === "number" ? value.toLocaleString() : toText(value)}</span>
    {change != null && <span class="vt-a2-change">{toText(change)}</span>}
  </div>
);

export const Badge: ComponentView<{ text: unknown; tone?: unknown }> = ({ text, tone }) => (
  <span class="vt-a2-badge" data-tone={toText(tone)}>
    {toText(text)}
  </span>
);

export const Progress: ComponentView<{ value: unknown; max?: unknown; label?: unknown }> = (
  { value, max = 100, label },
  self,
) => {
  const percent = Math.round(Math.min(Math.max(Number(value) / Number(max) || 0, 0), 1) * 100);
  return (
    <div class="vt-a2-field" role="progressbar" aria-label={toText(label) || self.id} aria-valuenow={percent}>
      <span class="vt-a2-label">{[toText(label), <span class="vt-a2-reading">{`${percent}%`}</span>]}</span>
      <div class="vt-a2-track">
        <div class="vt-a2-progress" style={{ width: `${percent}%` }} />
      </div>
    </div>
  );
};

const TONE_ICONS: Record<string, string> = { success: "check", warning: "warning", danger: "error" };

export const Alert: ComponentView<{ text: unknown; title?: unknown; tone?: string }> = ({
  text,
  title,
  tone = "neutral",
}) => (
  <div class="vt-a2-alert" role="note" data-tone={tone}>
    <span class="vt-a2-change">{iconNamed(TONE_ICONS[tone] ?? "info")}</span>
    <div>{[title != null && <div class="vt-a2-title">{toText(title)}</div>, toText(text)]}</div>
  </div>
);

export const KeyValue: ComponentView<{ items: unknown }> = ({ items }) => (
  <dl class="vt-a2-pairs">
    {rowsOf(items).map(({ label, value }) => [
      <dt class="vt-a2-key">{toText(label)}</dt>,
      <dd class="vt-a2-value">{toText(value)}</dd>,
    ])}
  </dl>
);

export const Timeline: ComponentView<{ items: unknown }> = ({ items }) => (
  <ol class="vt-a2-timeline">
    {rowsOf(items).map(({ title, time, text }) => (
      <li class="vt-a2-moment">
        <span class="vt-a2-label">{[toText(title), <span class="vt-a2-reading">{toText(time)}</span>]}</span>
        {text != null && <span class="vt-a2-hint">{toText(text)}</span>}
      </li>
    ))}
  </ol>
);
