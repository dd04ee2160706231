import type { Behaviour } from "../view/nodes.ts";
import { purposeful } from "../view/purpose.ts";
import type { WithFrame } from "./frame.ts";
import { openFrame } from "./iframe.ts";

/** Makes an element the place of a frame. */
export function framed(withFrame: WithFrame): Behaviour {
  return purposeful((host: HTMLElement) => withFrame((options) => openFrame(host, options)), { withFrame });
}
