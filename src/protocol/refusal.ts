import { type ErrorCode, VitrineError } from "./errors.ts";

const STATUS_CODES: Record<number, ErrorCode> = { 401: "unauthorized", 403: "unauthorized", 413: "limit_exceeded" };

/** Refuses an answer that is no event stream, such as a proxy's error page or a login form. */
export function refusalOf(response: Response, who: string): VitrineError | undefined {
  if (!response.ok) {
    const code = STATUS_CODES[response.status] ?? "http_error";
    return new VitrineError(code, `${who} answered HTTP ${response.status}.`);
  }
  const type = response.headers.get("content-type") ?? "";
  if (/html|application\/json/i.test(type))
    return new VitrineError("http_error", `${who} answered with ${type}, not an event stream.`);
  return undefined;
}
