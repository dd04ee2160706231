export type { Command, PartName } from "../chat/options.ts";
export type { PartProps } from "../react/chat.ts";
export * from "../react/hooks.ts";
export { A2UISurface, CopilotChat, type CopilotChatProps } from "./chat.tsx";
export { CopilotProvider, type CopilotProviderProps } from "./provider.ts";
export type { DeviceStorage } from "./storage.ts";
export { streamingFetch } from "./streaming-fetch.ts";
export type { Colors } from "./styles/palette.ts";
