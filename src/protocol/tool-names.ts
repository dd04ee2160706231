const MAX_NAME_LENGTH = 64;

/** Rewrites `name` to what OpenAI, Anthropic and Google all accept for a tool. A valid name is returned unchanged. */
export function toPortableName(name: string): string {
  return name
    .replace(/[^\w-]/g, "_")
    .replace(/^(?![a-z_])/i, "_")
    .slice(0, MAX_NAME_LENGTH);
}

/** Returns `base`, with a numeric suffix from `firstCount` upward if `usedNames` has it. */
export function addUniqueSuffix(
  base: string,
  usedNames: ReadonlySet<string>,
  maxLength: number,
  firstCount: number,
): string {
  let name = base;
  for (let count = firstCount; usedNames.has(name); count++)
    name = `${base.slice(0, maxLength - `_${count}`.length)}_${count}`;
  return name;
}

/** Returns a portable form of `name` that `usedNames` does not have. */
export function toUniqueName(name: string, usedNames: ReadonlySet<string>): string {
  return addUniqueSuffix(toPortableName(name), usedNames, MAX_NAME_LENGTH, 2);
}
