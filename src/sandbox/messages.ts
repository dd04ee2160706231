// What the host and the script in the frame say to each other, over a MessageChannel.

export interface ScriptError {
  message: string;
  /** `jsFunctions`, or such as `jsExpressions.2`. */
  source: string | undefined;
  line: number | undefined;
}

export interface FieldValue {
  key: string;
  value: string;
  checked: boolean;
}

export type ToFrame =
  | { type: "open"; libraries: string[] }
  | { type: "theme"; properties: Record<string, string> }
  | { type: "css"; text: string }
  | { type: "html"; text: string }
  /** The HTML is whole. */
  | { type: "close"; jsFunctions: string }
  | { type: "run"; code: string; index: number }
  | { type: "fill"; fields: FieldValue[] }
  /** The whole source, as an edit or an undo has left it. */
  | { type: "edit"; html: string; jsFunctions: string }
  | { type: "check" }
  | { type: "reply"; id: number; value?: unknown; error?: string };

/** Generated code shares the frame with our script, so the host trusts none of this. */
export type FromFrame =
  | { type: "height"; pixels: number }
  | { type: "call"; id: number; name: string; json: string; afterInput: boolean }
  | { type: "link"; href: string }
  | ({ type: "error" } & ScriptError)
  /** All that was sent before a `check` has run. */
  | { type: "checked" }
  /** An edit needs a new frame. */
  | { type: "stale"; fields: FieldValue[] }
  | { type: "left" };
