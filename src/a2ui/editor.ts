import type { Editable, Editor } from "../client/edits/editor.ts";
import type { ThreadModel } from "../client/thread-model.ts";
import { VitrineError } from "../protocol/errors.ts";
import type { ThreadSurfaces } from "./thread-surfaces.ts";

/** Edits a surface's data and components. An edit is one more source of the processor's, which judges it as any other. */
export function surfaceEditor(toolName: string, surfacesOf: (thread: ThreadModel) => ThreadSurfaces): Editor {
  function started(thread: ThreadModel): ThreadSurfaces {
    const surfaces = surfacesOf(thread);
    surfaces.start();
    return surfaces;
  }
  return {
    fields: ["set", "components"],
    help: "For an A2UI surface, `set` changes its data, and `components` replaces those with the same ids, each whole, or adds them.",

    list: (thread) =>
      [...started(thread).processor.surfaces.peek().values()].map(
        ({ surface, key }): Editable => ({
          key,
          title: () => `The A2UI surface "${surface.id}"`,
          prepare: () => undefined,
          faults: () => surface.faults.peek().map(({ message }) => message),
          entries: () => surface.entries.open,
        }),
      ),

    judge(thread, key, name) {
      if (name !== toolName) return undefined;
      const { processor } = started(thread);
      const problem = processor.problemOf(key);
      if (problem) throw new VitrineError("invalid_ui", problem);
      return processor.drawnOn(key);
    },
  };
}
