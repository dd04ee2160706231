import type { ComponentView } from "../instance.ts";
import * as content from "./content.tsx";
import * as data from "./data.tsx";
import * as inputs from "./inputs.tsx";
import * as layout from "./layout.tsx";

/** A view for each component of the extended catalog, under its name. */
export const VIEWS: Record<string, ComponentView> = { ...content, ...data, ...inputs, ...layout };
