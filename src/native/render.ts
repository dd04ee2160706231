import { createElement, type ReactNode } from "react";
import { AccessibilityInfo } from "react-native";
import { own } from "../protocol/json.ts";
import { renderer } from "../react/renderer.ts";
import { useCommitEffect } from "../react/signals.ts";
import { element } from "../view/jsx.ts";
import type { ElementNode, ViewNode } from "../view/nodes.ts";
import { Box, Button, Icon, Media, Phrase, Picture, Words } from "./basics.tsx";
import { Details, Dialog, Item, List, Scroller, Sideways } from "./containers.tsx";
import { Input, Label } from "./controls.tsx";
import { FramePlace } from "./frames/frame-place.tsx";
import { type ElementProps, isList, isPhrase, purposeOf } from "./nodes.ts";

type Native = (props: ElementProps) => ReactNode;

const Flat: Native = ({ children }) => children;

const BY_TAG: Record<string, Native> = {
  button: Button,
  svg: Icon,
  img: Picture,
  video: Media,
  audio: Media,
  input: Input,
  textarea: Input,
  label: Label,
  details: Details,
  pre: Sideways,
  ul: List,
  ol: List,
  li: Item,
};
const BY_CLASS: Record<string, Native> = { "vt-a2-modal": Dialog, "vt-a2-page": Flat };

function viewOf(node: ElementNode): Native {
  const { tag, attributes } = node;
  const { following, withFrame } = purposeOf(node);
  if (following) return Scroller;
  if (withFrame) return FramePlace;
  if (/^(p|h\d|th|td)$/.test(tag) || isPhrase(node)) return Phrase;
  if (attributes["data-direction"] === "horizontal") return Sideways;
  return own(BY_TAG, tag) ?? own(BY_CLASS, attributes.class ?? "") ?? (attributes.onClick ? Button : Box);
}

/** A box stacks its children, so a run of words, such as those of a list's item, must become one. */
function joined(child: ViewNode): ViewNode {
  return isList(child) && child.length > 1 && isPhrase(child) ? element("span", { class: "vt-a2-text" }, child) : child;
}

const say = (text: string) => AccessibilityInfo.announceForAccessibility(text);

function Element({ node }: { node: ElementNode }): ReactNode {
  const { shown, announce } = purposeOf(node);
  useCommitEffect(() => shown?.() ?? announce?.(say), [shown, announce]);
  const view = viewOf(node);
  const isBox = view !== Phrase && node.attributes.class !== "vt-a2-label";
  const children = render(isBox ? node.children.map(joined) : node.children);
  return createElement(view, { node, render, children });
}

/** The views of the web, as native ones: a tag says which, and a class its style. */
export const render: (node: ViewNode) => ReactNode = renderer({
  element: (node) => createElement(Element, { key: node.key, node }),
  text: (text) => text !== "" && createElement(Words, null, text),
});
