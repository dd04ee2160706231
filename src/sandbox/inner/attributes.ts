/** A script may have added classes or styles of its own, and those stay. */
function mergeInto(live: HTMLElement, name: string, before: HTMLElement, after: HTMLElement): boolean {
  if (live.getAttribute(name) === before.getAttribute(name)) return false;
  if (name === "class") {
    live.classList.remove(...[...before.classList].filter((token) => !after.classList.contains(token)));
    live.classList.add(...[...after.classList].filter((token) => !before.classList.contains(token)));
  } else if (name === "style") {
    for (const property of new Set([...before.style, ...after.style])) {
      const value = after.style.getPropertyValue(property);
      if (value !== before.style.getPropertyValue(property))
        live.style.setProperty(property, value, after.style.getPropertyPriority(property));
    }
  } else return false;
  return true;
}

function copy(name: string, from: Element, to: Element): void {
  // As a node, since HTML allows names that `setAttribute` refuses.
  const attribute = from.getAttributeNode(name);
  if (attribute) to.setAttributeNode(attribute.cloneNode() as Attr);
  else to.removeAttribute(name);
}

/** Gives `before` the attributes of `after`, and makes the same changes, and no others, to `live`. */
export function morphAttributes(before: Element, after: Element, live: Element | undefined): void {
  for (const name of new Set([...before.getAttributeNames(), ...after.getAttributeNames()])) {
    if (before.getAttribute(name) === after.getAttribute(name)) continue;
    if (live && !mergeInto(live as HTMLElement, name, before as HTMLElement, after as HTMLElement))
      copy(name, after, live);
    copy(name, after, before);
  }
}
