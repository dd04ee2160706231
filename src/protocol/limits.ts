import { VitrineError } from "./errors.ts";

export interface StreamLimits {
  /** The longest event, in characters of JSON. Default: 16 MB. */
  eventSize: number;
  /** The deepest nesting of JSON. Default: 256. */
  jsonDepth: number;
}

export const MB = 1024 * 1024;
export const STREAM_LIMITS: StreamLimits = { eventSize: 16 * MB, jsonDepth: 256 };

/** How often a model may continue after tool results within one turn. */
export const MAX_STEPS = 20;

export function overLimit(what: string, name: string, limit: number): VitrineError {
  return new VitrineError("limit_exceeded", `${what} is over the limit of ${limit} (limits.${name}).`);
}

export function stepLimit(steps: number): VitrineError {
  return new VitrineError("step_limit", `The agent was stopped after ${steps} steps in one turn (maxSteps).`);
}

function deeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (levels <= 0) return true;
  return (Array.isArray(value) ? value : Object.values(value)).some((child) => deeperThan(child, levels - 1));
}

/** Refuses a value that would overflow the stack of code that recurses through it, `levels` below some root. */
export function checkDepth(value: unknown, limit: number, levels = 0): void {
  if (levels > limit || deeperThan(value, limit - levels)) throw overLimit("The nesting of JSON", "jsonDepth", limit);
}

/** `JSON.parse` under the depth limit. */
export function parseJson(text: string, jsonDepth: number): unknown {
  const value: unknown = JSON.parse(text);
  // Each level takes two characters, so a short text needs no walk.
  if (text.length > 2 * jsonDepth) checkDepth(value, jsonDepth);
  return value;
}
