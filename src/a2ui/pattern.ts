import { RE2JS } from "re2js";

/** Lookaheads at the start, as rules for passwords have them. Each is a pattern of its own that must match, or must not. */
const LOOKAHEAD = /^\^\(\?([=!])((?:[^()[\\]|\\.|\[(?:[^\]\\]|\\.)*\])*)\)/;
const MAX_LENGTH = 1000;
const MAX_PROGRAM = 5000;

/** A test for a model's regular expression that takes linear time, whatever the pattern. Throws if there is none. */
export function compile(pattern: string): (text: string) => boolean {
  if (pattern.length > MAX_LENGTH) throw new RangeError(`it is over ${MAX_LENGTH} characters long`);
  const [lookahead, sign, inner] = LOOKAHEAD.exec(pattern) ?? [];
  if (lookahead) {
    const [ahead, rest] = [compile(`^(?:${inner})`), compile(`^${pattern.slice(lookahead.length)}`)];
    return (text) => ahead(text) === (sign === "=") && rest(text);
  }
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  if (compiled.programSize() > MAX_PROGRAM) throw new RangeError("it repeats too much");
  return (text) => compiled.matcher(text).find();
}
