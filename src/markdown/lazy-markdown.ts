import { lazy } from "../view/lazy.ts";

/** Half of a chat's weight, and not needed to paint one. It loads when a chat mounts, while the history does. */
export const markdownModule = lazy(() => import("./markdown.tsx"), "replies are plain text");
