import { badEdit, type Change, type Replacement, SOURCES } from "../client/edits/change.ts";
import type { Content } from "./content.ts";

/** How many characters of the source stand on each side of a place that the model is shown, and how many places. */
const CONTEXT = 60;
const MAX_PLACES = 5;

const around = (text: string, at: number, length: number) =>
  JSON.stringify(text.slice(Math.max(0, at - CONTEXT), at + length + CONTEXT));

/** The longest start, or else end, of `find` that the text has. */
function nearestTo(find: string, text: string): string | undefined {
  const parts = [(length: number) => find.slice(0, length), (length: number) => find.slice(find.length - length)];
  const [start = "", end = ""] = parts.map((part) => {
    let [has, lacks] = [0, find.length];
    while (lacks - has > 1) {
      const middle = (has + lacks) >> 1;
      if (text.includes(part(middle))) has = middle;
      else lacks = middle;
    }
    return part(has);
  });
  const longest = end.length > start.length ? end : start;
  return longest.trim().length > 2
    ? around(text, text.indexOf(longest), Math.min(find.length, 4 * CONTEXT))
    : undefined;
}

function whyNone(content: Content, { in: source, find }: Replacement): string {
  const elsewhere = SOURCES.find((other) => content[other].includes(find));
  if (elsewhere) return `It is in ${elsewhere}.`;
  const nearest = nearestTo(find, content[source]);
  return nearest ? `The nearest text is ${nearest}.` : `That begins ${around(content[source], 0, 2 * CONTEXT)}.`;
}

function replaceOnce(content: Content, replacement: Replacement, index: number): Content {
  const { in: source, find } = replacement;
  const text = content[source];
  if (text && !find) throw badEdit(`replace.${index}: find is empty. To add text, find what it goes beside.`);
  if (!find) return { ...content, [source]: replacement.with };
  const places: number[] = [];
  for (let at = text.indexOf(find); at >= 0 && places.length <= MAX_PLACES; at = text.indexOf(find, at + 1))
    places.push(at);
  const [at] = places;
  if (at === undefined)
    throw badEdit(`replace.${index}: find matches nothing in ${source}. ${whyNone(content, replacement)}`);
  if (places.length > 1) {
    const shown = places.slice(0, MAX_PLACES).map((at) => around(text, at, Math.min(find.length, CONTEXT)));
    const count = places.length > MAX_PLACES ? `more than ${MAX_PLACES}` : places.length;
    throw badEdit(
      `replace.${index}: find matches ${count} places in ${source}. Add text from around the one that you mean: ${shown.join(", ")}.`,
    );
  }
  return { ...content, [source]: text.slice(0, at) + replacement.with + text.slice(at + find.length) };
}

/** A UI's source with all of an edit applied, or else a throw that tells the model enough to try again. */
export function replaceIn(content: Content, { replace }: Pick<Change, "replace">): Content {
  return replace.reduce(replaceOnce, content);
}
