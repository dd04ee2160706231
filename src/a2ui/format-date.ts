/** A moment as the clock read where it was written, in a `Date`'s UTC fields. A date with no time must not shift a day. */
function asWritten(value: unknown): Date {
  if (typeof value !== "string") {
    const moment = new Date(value as number);
    return new Date(moment.getTime() - moment.getTimezoneOffset() * 60_000);
  }
  const [, date = "1970-01-01", time = "00:00"] =
    /^(?=\d)(\d{4}-\d\d-\d\d)?[T ]?(\d\d:\d\d(?::\d\d(?:\.\d+)?)?)?(?:Z|[+-]\d\d:?\d\d)?$/.exec(value) ?? [
      "",
      "invalid",
    ];
  return new Date(`${date}T${time}Z`);
}

/** Formats by a Unicode TR35 pattern. What is no date gives nothing. */
export function formatDate(value: unknown, pattern: string, locale?: string): string {
  const date = asWritten(value ?? "");
  if (Number.isNaN(date.getTime())) return "";
  const hours = date.getUTCHours();
  const numbers: Record<string, number> = {
    y: date.getUTCFullYear(),
    M: date.getUTCMonth() + 1,
    d: date.getUTCDate(),
    H: hours,
    h: hours % 12 || 12,
    m: date.getUTCMinutes(),
    s: date.getUTCSeconds(),
  };
  const named = (part: "month" | "weekday", width: number) =>
    date.toLocaleString(locale, { [part]: width > 4 ? "narrow" : width > 3 ? "long" : "short", timeZone: "UTC" });

  return pattern.replace(
    /'((?:[^']|'')*)'|([yYMLdEHhmsa])\2*/g,
    (token, quoted: string | undefined, letter: string) => {
      if (quoted !== undefined) return quoted.replaceAll("''", "'") || "'";
      const field = letter === "Y" ? "y" : letter === "L" ? "M" : letter;
      if (field === "a") return hours < 12 ? "AM" : "PM";
      if (field === "E" || (field === "M" && token.length > 2))
        return named(field === "E" ? "weekday" : "month", token.length);
      const digits = String(numbers[field]).padStart(token.length, "0");
      return field === "y" && token.length === 2 ? digits.slice(-2) : digits;
    },
  );
}
