"use client";

export type { AttachmentOptions, Command, PartName } from "../chat/options.ts";
export {
  CopilotChat,
  type CopilotChatProps,
  type CopilotPanelProps,
  CopilotPopup,
  CopilotSidebar,
  type PartProps,
} from "./chat.ts";
export * from "./hooks.ts";
export {
  CopilotProvider,
  CopilotProvider as CopilotKitProvider,
  type CopilotProviderProps,
} from "./provider.ts";
export { A2UISurface } from "./surface.ts";
