import type { FieldValue } from "../messages.ts";

const touched = new WeakSet<EventTarget>();

function fields(): Map<string, HTMLInputElement> {
  const all = [...document.querySelectorAll<HTMLInputElement>("input:not([type=file]),textarea,select")];
  return new Map(all.map((field, index) => [field.id || `${field.type} ${field.name} ${index}`, field]));
}

export function noticeInput({ target }: Event): void {
  if (target) touched.add(target);
}

/** What the person has entered, for the frame that takes over when an edit cannot be made in this one. */
export function readFields(): FieldValue[] {
  return [...fields()].flatMap(([key, field]) =>
    touched.has(field) ? { key, value: field.value, checked: field.checked } : [],
  );
}

export function writeFields(values: readonly FieldValue[]): void {
  const all = fields();
  for (const { key, ...state } of values) {
    const field = all.get(key);
    if (field) Object.assign(field, state).dispatchEvent(new Event("input", { bubbles: true }));
  }
}
