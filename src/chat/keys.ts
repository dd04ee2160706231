/** Safari ends a composition before the Enter that confirms it, which then has only this code to show for it. */
const IME_KEY_CODE = 229;

/** Acts on a key, and claims it. Keys with Shift, and those that belong to an input method, are left alone. */
export function onKeys(event: KeyboardEvent, actions: Record<string, () => void>): void {
  const action = actions[event.key];
  if (!action || event.shiftKey || event.defaultPrevented || event.isComposing || event.keyCode === IME_KEY_CODE)
    return;
  event.preventDefault();
  action();
}
