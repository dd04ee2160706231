/** @jsxRuntime automatic */
/** @jsxImportSource react */
import { type ComponentRef, type ReactNode, useCallback, useContext, useEffect, useRef, useState } from "react";
import { Modal, type NativeScrollEvent, ScrollView, View } from "react-native";
import { followsAfterScroll } from "../chat/stick-to-bottom.ts";
import type { ElementNode } from "../view/nodes.ts";
import { Box, Button, Words } from "./basics.tsx";
import { LookContext, useLook } from "./look.ts";
import { accessibilityOf, type ElementProps, purposeOf } from "./nodes.ts";

const withClick = (node: ElementNode, onClick: () => void, more?: object): ElementNode => ({
  ...node,
  attributes: { ...node.attributes, ...more, onClick },
});

/** The conversation, which stays at its end until the person scrolls up. */
export function Scroller({ node, children }: ElementProps): ReactNode {
  const following = purposeOf(node).following as NonNullable<ReturnType<typeof purposeOf>["following"]>;
  const view = useRef<ComponentRef<typeof ScrollView>>(null);
  const lastTop = useRef(0);
  const stick = useCallback(
    () => void (following.peek() && view.current?.scrollToEnd({ animated: false })),
    [following],
  );
  useEffect(() => following.subscribe(stick), [following, stick]);
  const onScroll = ({ contentOffset: { y: top }, contentSize, layoutMeasurement }: NativeScrollEvent) => {
    const gap = contentSize.height - layoutMeasurement.height - top;
    following.value = followsAfterScroll(top - lastTop.current, gap) ?? following.peek();
    lastTop.current = top;
  };
  return (
    <ScrollView
      ref={view}
      {...accessibilityOf(node)}
      contentContainerStyle={{ flexGrow: 1 }}
      keyboardShouldPersistTaps="handled"
      scrollEventThrottle={16}
      onLayout={stick}
      onContentSizeChange={stick}
      onScroll={({ nativeEvent }) => onScroll(nativeEvent)}
    >
      {children}
    </ScrollView>
  );
}

export function Sideways(props: ElementProps): ReactNode {
  return (
    <ScrollView horizontal style={{ flexGrow: 0 }}>
      <Box {...props} />
    </ScrollView>
  );
}

export function List({ node, children }: ElementProps): ReactNode {
  const { box, look } = useLook(node, { start: node.attributes.start as number | undefined });
  return (
    <View role="list" style={box}>
      <LookContext value={look}>{children}</LookContext>
    </View>
  );
}

export function Item({ node, children }: ElementProps): ReactNode {
  const { start } = useContext(LookContext);
  if (node.attributes.class !== "vt-md-item") return <Box node={node}>{children}</Box>;
  return (
    <View role="listitem" style={{ flexDirection: "row", gap: 6 }}>
      <View style={{ minWidth: 16, alignItems: "flex-end" }}>
        <Words>{start === undefined ? "•" : `${start + Number(node.key)}.`}</Words>
      </View>
      <View style={{ flex: 1, gap: 4 }}>{children}</View>
    </View>
  );
}

export function Details({ node, render }: ElementProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [summary, ...content] = node.children as [ElementNode, ...ElementNode[]];
  return (
    <Box node={node}>
      <Button node={withClick(summary, () => setOpen(!isOpen), { "aria-expanded": isOpen })}>
        {render(summary.children)}
      </Button>
      {isOpen && render(content)}
    </Box>
  );
}

/** A2UI's Modal: a trigger, and a dialog of a close button and a body. */
export function Dialog({ node, render }: ElementProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [trigger, dialog] = node.children as [ElementNode, ElementNode];
  const [button, body] = dialog.children as [ElementNode, ElementNode];
  const close = () => setOpen(false);
  const { box, look } = useLook(node, { onPress: useCallback(() => setOpen(true), []) });
  return (
    <View style={box}>
      <LookContext value={look}>{render(trigger)}</LookContext>
      <Modal transparent visible={isOpen} animationType="fade" onRequestClose={close}>
        <View style={{ flex: 1, justifyContent: "center", backgroundColor: "#0006" }}>
          <Box node={dialog}>
            {render(withClick(button, close))}
            <ScrollView>{render(body)}</ScrollView>
          </Box>
        </View>
      </Modal>
    </View>
  );
}
