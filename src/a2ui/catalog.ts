import { isObject } from "../protocol/json.ts";
import { Any, action, Bool, checks, dynamic, Num, Str, Strs } from "./dynamic-types.ts";
import {
  anything,
  boolean,
  child,
  children,
  either,
  type Fields,
  list,
  number,
  object,
  oneOf,
  string,
} from "./types.ts";

export const BASIC_CATALOG_ID = "https://a2ui.org/specification/v0_9/basic_catalog.json";

export interface ComponentSpec {
  readonly fields: Fields;
  /** For the model, where the signature does not say it all. */
  readonly description?: string | undefined;
  /** It takes any property. */
  readonly open?: boolean;
}

export type Catalog = Readonly<Record<string, ComponentSpec>>;

/** What every component has. */
export const COMMON: Fields = {
  id: string,
  component: string,
  "weight?": number,
  "accessibility?": object({ "label?": Str, "description?": Str }),
};

export const ICON_NAMES =
  `accountCircle add arrowBack arrowForward attachFile calendarToday call camera check close delete
download edit event error fastForward favorite favoriteOff folder help home info locationOn lock lockOpen mail menu moreVert
moreHoriz notificationsOff notifications pause payment person phone photo play print refresh rewind search send settings share
shoppingCart skipNext skipPrevious star starHalf starOff stop upload visibility visibilityOff volumeDown volumeMute volumeOff
volumeUp warning`.split(/\s/);

const iconName = oneOf(...ICON_NAMES);
const icon = dynamic(
  iconName.signature,
  either("", (value) => (isObject(value) ? object({ svgPath: string }) : iconName)),
);
const align = oneOf("stretch", "start", "center", "end");
const line = {
  children,
  "justify?": oneOf("start", "center", "end", "spaceBetween", "spaceAround", "spaceEvenly", "stretch"),
  "align?": align,
};
const checked = { "checks?": checks };
const tone = oneOf("neutral", "info", "success", "warning", "danger");
const spec = (fields: Fields, description?: string): ComponentSpec => ({ fields, description });

const text = { text: Str, "variant?": oneOf("body", "caption", "h1", "h2", "h3", "h4", "h5") };

/** The first of a list of choices is the default. */
export const BASIC: Catalog = {
  Text: spec(text, "Simple Markdown"),
  Image: spec({
    url: Str,
    "description?": Str,
    "fit?": oneOf("fill", "contain", "cover", "none", "scaleDown"),
    "variant?": oneOf("mediumFeature", "icon", "avatar", "smallFeature", "largeFeature", "header"),
  }),
  Icon: spec({ name: icon }),
  Video: spec({ url: Str }),
  AudioPlayer: spec({ url: Str, "description?": Str }),
  Row: spec(line),
  Column: spec(line),
  List: spec({
    children,
    "direction?": oneOf("vertical", "horizontal"),
    "align?": align,
    "listStyle?": oneOf("none", "ordered", "unordered"),
  }),
  Card: spec({ child }),
  Tabs: spec({ tabs: list(object({ title: Str, child }), 1) }),
  Modal: spec({ trigger: child, content: child }),
  Divider: spec({ "axis?": oneOf("horizontal", "vertical") }),
  Button: spec({ child, action, "variant?": oneOf("default", "primary", "borderless"), ...checked }),
  TextField: spec({
    label: Str,
    "value?": Str,
    "variant?": oneOf("shortText", "longText", "number", "obscured"),
    "validationRegexp?": string,
    ...checked,
  }),
  CheckBox: spec({ label: Str, value: Bool, ...checked }),
  ChoicePicker: spec({
    options: list(object({ label: Str, value: string })),
    value: Strs,
    "label?": Str,
    "variant?": oneOf("mutuallyExclusive", "multipleSelection"),
    "displayStyle?": oneOf("checkbox", "chips"),
    "filterable?": boolean,
    ...checked,
  }),
  Slider: spec({ value: Num, max: number, "min?": number, "label?": Str, ...checked }),
  DateTimeInput: spec(
    { value: Str, "enableDate?": boolean, "enableTime?": boolean, "min?": Str, "max?": Str, "label?": Str, ...checked },
    "ISO 8601",
  ),
};

const rows = (signature: string) => dynamic(`${signature}[]|{path}`, list(object({}, true)));

export const EXTENDED: Catalog = {
  ...BASIC,
  Text: spec({ ...text, "color?": Str }, "Simple Markdown. color is a CSS colour"),
  Table: spec(
    { columns: list(object({ key: string, label: Str }), 1), rows: rows("object"), "caption?": Str },
    "Sortable",
  ),
  Chart: spec(
    {
      type: oneOf("line", "bar", "area", "pie"),
      data: rows("object"),
      x: string,
      series: list(object({ key: string, "label?": Str }), 1),
      "title?": Str,
    },
    "x and each series' key name fields of the data",
  ),
  Metric: spec({ label: Str, value: Any, "change?": Str, "tone?": tone }),
  Badge: spec({ text: Str, "tone?": dynamic(tone.signature, tone) }),
  Progress: spec({ value: Num, "max?": Num, "label?": Str }, "max is 100 by default"),
  Alert: spec({ text: Str, "title?": Str, "tone?": tone }),
  KeyValue: spec({ items: rows("{label, value}") }),
  Timeline: spec({ items: rows("{title, time?, text?}") }),
  Accordion: spec({ items: list(object({ title: Str, child }), 1) }),
  Grid: spec({ children, "columns?": number }),
  Code: spec({ code: Str, "language?": string }),
};

/** A component of the developer's, from the JSON Schema of its props. The schema itself checks them once they are bound. */
export function specFromSchema(schema: Readonly<Record<string, unknown>>): Fields {
  const required = Array.isArray(schema.required) ? schema.required : [];
  const properties = Object.entries(isObject(schema.properties) ? schema.properties : {});
  return Object.fromEntries(
    properties.map(([name, type]) => [
      required.includes(name) ? name : `${name}?`,
      dynamic(signatureOfSchema(type), anything),
    ]),
  );
}

function signatureOfSchema(schema: unknown): string {
  if (!isObject(schema)) return "any";
  const { type, items, anyOf, enum: choices, properties, description } = schema;
  const fields = properties
    ? Object.entries(specFromSchema(schema)).map(([name, field]) => `${name}:${field.signature}`)
    : undefined;
  const union = Array.isArray(choices) ? choices : Array.isArray(anyOf) ? anyOf.map(signatureOfSchema) : undefined;
  const signature =
    union?.join("|") ??
    (items ? `(${signatureOfSchema(items)})[]` : fields ? `{${fields.join(", ")}}` : String(type ?? "any"));
  return description ? `${signature} /* ${description} */` : signature;
}
