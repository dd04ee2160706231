import { unquoted } from "../protocol/arguments.ts";
import { isObject, type JsonObject } from "../protocol/json.ts";
import type { PartialJson } from "../protocol/partial-json.ts";
import { BASIC_CATALOG_ID } from "./catalog.ts";
import { OPERATIONS_KEY, type Operation } from "./messages.ts";
import { upgradeComponent, upgradeContents } from "./upgrade.ts";

/** The messages in a list, in JSON, in JSONL, or under `a2ui_operations`. A line that is not JSON stays a string. */
export function messagesIn(value: unknown): readonly unknown[] {
  const parsed = unquoted(value);
  if (typeof parsed === "string") return parsed.split("\n").flatMap((line) => (line.trim() ? [unquoted(line)] : []));
  if (isObject(parsed)) return OPERATIONS_KEY in parsed ? messagesIn(parsed[OPERATIONS_KEY]) : [parsed];
  return Array.isArray(parsed) ? parsed : [];
}

/** The messages that a tool's result holds under `a2ui_operations`. */
export function messagesInResult(content: unknown): readonly unknown[] {
  const result = typeof content === "string" && content.includes(OPERATIONS_KEY) && unquoted(content);
  return isObject(result) ? messagesIn(result[OPERATIONS_KEY]) : [];
}

/**
 * The 0.9 messages that a call of the tool stands for. While it streams, `parser` says what is whole, and a component
 * is held back until it is.
 */
export function messagesInCall(args: unknown, parser?: PartialJson): readonly unknown[] {
  if (!isObject(args)) return [];
  const isWhole = (name: string) => parser?.finished.has(name) ?? true;
  const wholeItems = (name: string) => {
    const items = isWhole(name) ? messagesIn(args[name]) : args[name];
    if (!Array.isArray(items)) return [];
    return isWhole(name) || items.at(-1) === parser?.lastItem ? items : items.slice(0, -1);
  };
  const listed = ["operations", "messages", OPERATIONS_KEY].flatMap(wholeItems);
  const { surfaceId } = args;
  if (listed.length || typeof surfaceId !== "string" || !isWhole("surfaceId")) return listed;
  const [components, value] = [wholeItems("components"), unquoted(args.data)];
  const version = "v0.9";
  return [
    { version, createSurface: { surfaceId, catalogId: BASIC_CATALOG_ID } },
    ...(components.length ? [{ version, updateComponents: { surfaceId, components } }] : []),
    ...(isObject(value) ? [{ version, updateDataModel: { surfaceId, path: "/", value } }] : []),
  ];
}

/** The 1.0 candidate marks its keys with `@`. */
function withoutMarks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutMarks);
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key.replace(/^@(?=(path|call|checks|accessibility)$)/, ""),
      withoutMarks(field),
    ]),
  );
}

const KINDS = [
  "createSurface",
  "beginRendering",
  "updateComponents",
  "surfaceUpdate",
  "updateDataModel",
  "dataModelUpdate",
  "deleteSurface",
];

/** Reads a message of 0.8, 0.9 or 1.0, or a flat one that names its kind in `envelope`. Anything else gives nothing. */
export function normalise(message: unknown): Operation[] | undefined {
  if (!isObject(message)) return undefined;
  const kind = KINDS.find((name) => name in message || name === message.envelope);
  const body = kind && (message[kind] ?? message);
  if (!isObject(body) || typeof body.surfaceId !== "string") return undefined;
  const { surfaceId } = body;
  const isV1 = /^v?1\./.test(String(message.version));
  const data = (path: unknown, value: unknown): Operation => ({
    type: "data",
    surfaceId,
    path: typeof path === "string" ? path : "/",
    value,
  });

  function components(): Operation[] {
    const seeds: Operation[] = [];
    const components = messagesIn((body as JsonObject).components).map((given) => {
      if (isObject(given) && isObject(given.component))
        return upgradeComponent(given, (path, value) => seeds.push(data(path, value)));
      return isV1 ? withoutMarks(given) : given;
    });
    return components.length ? [{ type: "components", surfaceId, components }, ...seeds] : [];
  }

  if (kind === "deleteSurface") return [{ type: "delete", surfaceId }];
  if (kind === "updateDataModel" || kind === "dataModelUpdate") {
    return [
      data(body.path, body.contents ? upgradeContents(body.contents) : isV1 ? (body.value ?? undefined) : body.value),
    ];
  }
  const creates = kind === "createSurface" || kind === "beginRendering" || "catalogId" in body;
  const create: Operation = {
    type: "create",
    surfaceId,
    root: body.root,
    theme: body.theme ?? body.styles,
    sendDataModel: body.sendDataModel,
  };
  return [
    ...(creates ? [create] : []),
    ...components(),
    ...(body.dataModel === undefined ? [] : [data("/", body.dataModel)]),
  ];
}
