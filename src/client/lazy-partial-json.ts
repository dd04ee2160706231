import { lazy } from "../view/lazy.ts";

/** The parser for arguments that are still streaming. History does not need it. */
export const partialJson = lazy(() => import("../protocol/partial-json.ts"), "arguments show only when they are whole");
