/** @jsxRuntime automatic */
/** @jsxImportSource react */
import { type ReactNode, useContext, useState } from "react";
import { type GestureResponderEvent, Pressable, TextInput, View } from "react-native";
import { ICONS } from "../chat/icons.ts";
import { useComputed } from "../react/signals.ts";
import type { ElementNode } from "../view/nodes.ts";
import type { Binding } from "../view/purpose.ts";
import { LookContext, useLook } from "./look.ts";
import { type ElementProps, isElement, purposeOf, wordsIn } from "./nodes.ts";
import { textStyle } from "./styles/sheet.ts";

/** React Native has no picker, so these are typed. */
const FORMS: Record<string, string> = { date: "YYYY-MM-DD", time: "hh:mm", "datetime-local": "YYYY-MM-DDThh:mm" };
const THUMB = 22;

const isTickable = ({ attributes: { type } }: ElementNode) => type === "checkbox" || type === "radio";

/** A control's value and its binding. One that has none, as in a markdown list of tasks, only shows. */
function useBinding(node: ElementNode): [string | boolean, Binding | undefined] {
  const { binding } = purposeOf(node);
  const fixed = node.attributes.checked === true;
  return [useComputed(() => binding?.get() ?? fixed, [binding, fixed]), binding];
}

function Field({ node }: ElementProps): ReactNode {
  const { box, look } = useLook(node);
  const [value, binding] = useBinding(node);
  const { type = "", placeholder, rows, "aria-label": name = look.name } = node.attributes as Record<string, string>;
  const form = FORMS[type];
  // As in a browser, half a date is no value.
  const [partial, setPartial] = useState("");
  const onChangeText = (text: string) => {
    const isPartial = form !== undefined && !new RegExp(`^${form.replace(/[YMDhm]/g, "\\d")}$`).test(text);
    setPartial(isPartial ? text : "");
    binding?.set(isPartial ? "" : text);
  };
  return (
    <TextInput
      aria-label={name}
      style={[textStyle(look.inherited), box]}
      value={String(value) || partial}
      placeholder={placeholder ?? form}
      placeholderTextColor={look.palette.muted}
      multiline={node.tag === "textarea"}
      {...(rows && { rows: Number(rows), numberOfLines: undefined })}
      secureTextEntry={type === "password"}
      inputMode={type === "number" ? "decimal" : undefined}
      autoComplete="off"
      onChangeText={onChangeText}
      onBlur={binding?.touch}
    />
  );
}

function Tick({ node, render }: ElementProps): ReactNode {
  const look = useContext(LookContext);
  const { primary, onPrimary, muted } = look.palette;
  const [isOn] = useBinding(node);
  const isRadio = node.attributes.type === "radio";
  const outline = { width: 20, height: 20, borderWidth: 1.5, borderRadius: isRadio ? 10 : 5, borderColor: muted };
  const on = { borderColor: primary, ...(isRadio ? { borderWidth: 6 } : { backgroundColor: primary }) };
  return (
    <View style={[outline, isOn === true && on]}>
      <LookContext value={{ ...look, inherited: { color: onPrimary, icon: 17 } }}>
        {isOn === true && !isRadio && render(ICONS.check)}
      </LookContext>
    </View>
  );
}

function Slider({ node }: ElementProps): ReactNode {
  const { palette, name } = useContext(LookContext);
  const [text, binding] = useBinding(node);
  const [width, setWidth] = useState(1);
  const { min = 0, max = 100, step } = node.attributes as { min?: number; max?: number; step?: unknown };
  const now = Number(text || min);
  const set = (value: number) => {
    binding?.set(String(Math.min(max, Math.max(min, step === 1 ? Math.round(value) : value))));
    binding?.touch?.();
  };
  const drag = ({ nativeEvent }: GestureResponderEvent) =>
    set(min + ((nativeEvent.locationX - THUMB / 2) / (width - THUMB)) * (max - min));
  const nudge = step === 1 ? Math.ceil((max - min) / 20) : (max - min) / 20;
  const left = Math.min(Math.max((now - min) / (max - min) || 0, 0), 1) * (width - THUMB);
  return (
    <View
      accessible
      role="slider"
      aria-label={name}
      aria-valuemin={min}
      aria-valuemax={max}
      aria-valuenow={now}
      accessibilityActions={[{ name: "increment" }, { name: "decrement" }]}
      onAccessibilityAction={({ nativeEvent }) => set(now + (nativeEvent.actionName === "increment" ? nudge : -nudge))}
      style={{ height: 36, justifyContent: "center", pointerEvents: "box-only" }}
      onLayout={({ nativeEvent }) => setWidth(nativeEvent.layout.width)}
      onStartShouldSetResponder={() => true}
      onResponderTerminationRequest={() => false}
      onResponderGrant={drag}
      onResponderMove={drag}
    >
      <View style={{ height: 4, borderRadius: 2, backgroundColor: palette.border }} />
      <View
        style={{
          position: "absolute",
          left,
          width: THUMB,
          height: THUMB,
          borderRadius: THUMB,
          backgroundColor: palette.primary,
        }}
      />
    </View>
  );
}

export function Input(props: ElementProps): ReactNode {
  const Control = isTickable(props.node) ? Tick : props.node.attributes.type === "range" ? Slider : Field;
  return <Control {...props} />;
}

/** A label names the control within it, and is what a person presses to tick a box. */
export function Label({ node, children }: ElementProps): ReactNode {
  const input = node.children.find((child) => isElement(child) && isTickable(child)) as ElementNode | undefined;
  const { box, look } = useLook(node, { name: wordsIn(node) });
  const [isOn, binding] = useBinding(input ?? node);
  const content = <LookContext value={look}>{children}</LookContext>;
  if (!input) return <View style={box}>{content}</View>;
  const role = input.attributes.type as "checkbox" | "radio";
  const toggle = () => {
    binding?.set(role === "radio" || !isOn);
    binding?.touch?.();
  };
  return (
    <Pressable role={role} aria-checked={isOn === true} disabled={!binding} style={box} onPress={toggle}>
      {content}
    </Pressable>
  );
}
