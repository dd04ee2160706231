import { h } from "../../view/jsx.ts";
import type { Attributes, ViewNode } from "../../view/nodes.ts";
import { type Binding, bind } from "../../view/purpose.ts";
import type { ComponentView, Instance } from "../instance.ts";
import { resolve, toText } from "../resolve.ts";

type Field = { label?: unknown; value?: unknown; checks?: string[] };

/** Ties a control to its component's value. */
function bound(self: Instance, key: string, get: Binding["get"], read: (entered: never) => unknown) {
  const touch = () => {
    self.state("touched", false).value = true;
  };
  return self.once(key, () => bind({ get, set: (entered) => self.setValue(read(entered as never)), touch }));
}

function boundText(self: Instance, { key = "input", read = (text: string): unknown => text, format = toText } = {}) {
  return bound(self, key, () => format(self.value), read);
}

/** A control with its failing checks, which wait until the person has been there. */
function field(self: Instance, { checks = [] }: Field, control: (state: Attributes) => ViewNode): ViewNode {
  const shown = self.state("touched", false).value ? checks : [];
  const id = `${self.uid}-errors`;
  return (
    <div class="vt-a2-field">
      {control({ "aria-invalid": shown.length ? true : undefined, "aria-describedby": shown.length ? id : undefined })}
      {shown.length > 0 && (
        <div class="vt-a2-errors" id={id} role="alert">
          {shown.join("\n")}
        </div>
      )}
    </div>
  );
}

function labelled(
  self: Instance,
  props: Field,
  control: (attributes: Attributes) => ViewNode,
  aside?: ViewNode,
): ViewNode {
  const text = toText(props.label);
  return field(self, props, (state) => (
    // biome-ignore lint/a11y/noLabelWithoutControl: `control` makes it
    <label class="vt-a2-field">
      {text && <span class="vt-a2-label">{[text, aside]}</span>}
      {control({ ...state, "aria-label": text ? undefined : self.id })}
    </label>
  ));
}

const TYPES: Record<string, string> = { number: "number", obscured: "password" };

export const TextField: ComponentView<Field & { variant?: string; validationRegexp?: string }> = (props, self) => {
  const { variant = "", validationRegexp: pattern, value, checks = [] } = props;
  const fits =
    !pattern || !toText(value) || resolve({ call: "regex", args: { value: toText(value), pattern } }, self.scope);
  const use = boundText(self);
  return labelled(
    self,
    { ...props, checks: fits ? checks : [...checks, self.environment.label("invalidValue")] },
    (attributes) =>
      variant === "longText" ? (
        <textarea class="vt-a2-input" rows={3} {...attributes} use={use} />
      ) : (
        // A password manager must not hand the app's own credentials to a form that a model wrote.
        <input
          class="vt-a2-input"
          type={TYPES[variant] ?? "text"}
          autoComplete={variant === "obscured" ? "new-password" : "off"}
          step={variant === "number" ? "any" : undefined}
          {...attributes}
          use={use}
        />
      ),
  );
};

export const DateTimeInput: ComponentView<
  Field & { enableDate?: boolean; enableTime?: boolean; min?: unknown; max?: unknown }
> = (props, self) => {
  const type = !props.enableTime ? "date" : props.enableDate ? "datetime-local" : "time";
  const form = { date: /\d{4}-\d\d-\d\d/, time: /\d\d:\d\d/, "datetime-local": /\d{4}-\d\d-\d\dT\d\d:\d\d/ }[type];
  const format = (value: unknown) =>
    form.exec(type === "datetime-local" ? `${toText(value)}T00:00` : toText(value))?.[0] ?? "";
  const use = boundText(self, { key: type, format });
  return labelled(self, props, (attributes) => (
    <input
      class="vt-a2-input"
      type={type}
      min={format(props.min) || undefined}
      max={format(props.max) || undefined}
      {...attributes}
      use={use}
    />
  ));
};

export const Slider: ComponentView<Field & { min?: number; max: number }> = (props, self) => {
  const { min = 0, max, value } = props;
  const use = boundText(self, { read: Number });
  const step = max - min > 2 && Number.isInteger(Number(value ?? 0)) ? 1 : "any";
  const shown = (
    <span class="vt-a2-reading">{toText(typeof value === "number" ? Number(value.toFixed(2)) : value)}</span>
  );
  return labelled(
    self,
    props,
    (attributes) => (
      <input class="vt-a2-slider" type="range" min={min} max={max} step={step} {...attributes} use={use} />
    ),
    shown,
  );
};

export const CheckBox: ComponentView<Field> = (props, self) =>
  field(self, props, (state) => (
    <label class="vt-a2-choice">
      <input
        class="vt-a2-box"
        type="checkbox"
        aria-label={toText(props.label) ? undefined : self.id}
        {...state}
        use={bound(self, "box", () => Boolean(self.value), Boolean)}
      />
      {toText(props.label)}
    </label>
  ));

type Picker = Field & {
  options: { label: unknown; value: string }[];
  variant?: string;
  displayStyle?: string;
  filterable?: boolean;
};

export const ChoicePicker: ComponentView<Picker> = (props, self) => {
  const { label, options, variant, displayStyle, filterable } = props;
  const type = variant === "multipleSelection" ? "checkbox" : "radio";
  const chosen = () => [self.value ?? []].flat();
  const filter = self.state("filter", "");
  const filters = self.once("filters", () =>
    bind({
      get: () => filter.value,
      set(text) {
        filter.value = String(text);
      },
    }),
  );
  const choice = ({ label: text, value }: Picker["options"][number]) => {
    const read = (checked: boolean) => [
      ...(type === "radio" ? [] : chosen().filter((other) => other !== value)),
      ...(checked ? [value] : []),
    ];
    return (
      <label key={value} class={displayStyle === "chips" ? "vt-a2-chip" : "vt-a2-choice"}>
        <input
          class="vt-a2-box"
          type={type}
          name={self.uid}
          use={bound(self, `${type} ${value}`, () => chosen().includes(value), read)}
        />
        {toText(text)}
      </label>
    );
  };
  return field(self, props, (state) => (
    <fieldset class="vt-a2-options" data-style={displayStyle} {...state}>
      {label != null && <legend class="vt-a2-label">{toText(label)}</legend>}
      {filterable && (
        <input
          class="vt-a2-input"
          type="search"
          placeholder={self.environment.label("filter")}
          aria-label={self.environment.label("filter")}
          use={filters}
        />
      )}
      {options.filter((option) => toText(option.label).toLowerCase().includes(filter.value.toLowerCase())).map(choice)}
    </fieldset>
  ));
};

export const Button: ComponentView<{ child: ViewNode; action(): void; variant?: string; checks?: string[] }> = (
  { child, action, variant = "default", checks },
  self,
) => {
  const { surface } = self.environment;
  // An icon says nothing to a screen reader, so a button that has only that takes its name.
  const content = surface.component(String(self.definition?.child))?.definition;
  const name = content?.component === "Icon" ? toText(resolve(content.name, self.scope)) : undefined;
  const button = (
    <button
      class="vt-a2-button"
      type="button"
      data-variant={variant}
      aria-label={name}
      disabled={Boolean(checks?.length)}
      onClick={() => action()}
    >
      {child}
    </button>
  );
  return checks ? (
    <div class="vt-a2-field">{[button, checks.length > 0 && <div class="vt-a2-hint">{checks[0]}</div>]}</div>
  ) : (
    button
  );
};
