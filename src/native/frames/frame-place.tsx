/** @jsxRuntime automatic */
/** @jsxImportSource react */
import { signal } from "@preact/signals-core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { View } from "react-native";
import { WebView } from "react-native-webview";
import { useLatest } from "../../react/signals.ts";
import { useLook } from "../look.ts";
import { type ElementProps, purposeOf } from "../nodes.ts";
import { BRIDGE_PAGE, WebViewFrame } from "./web-view-frame.ts";

const SOURCE = { html: BRIDGE_PAGE };
/** A WebView hands any address that is not on this list to the system, unasked. So all are on it, and refused below. */
const ALL_ORIGINS = ["*"];

/** The page stays where it is. What a frame within it may load is for that frame's policy to say. */
const mayLoad = ({ url, isTopFrame }: { url: string; isTopFrame?: boolean }) =>
  url.startsWith("about:") || isTopFrame === false;

/** The place of a sandbox or an MCP App. */
export function FramePlace({ node }: ElementProps): ReactNode {
  const { withFrame } = purposeOf(node);
  const { box, look } = useLook(node);
  const palette = useLatest(look.palette);
  const [size] = useState(() => signal({ width: 0, height: 0 }));
  const view = useRef<WebView>(null);
  const frame = useRef<WebViewFrame>(undefined);
  // The system may end a WebView's process to free memory. Another then takes its place.
  const [life, setLife] = useState({ count: 0, isLoaded: false });
  const revive = () => setLife({ count: life.count + 1, isLoaded: false });

  useEffect(() => {
    if (!life.isLoaded) return;
    const inject = (script: string) => view.current?.injectJavaScript(script);
    return withFrame?.((options) => {
      frame.current = new WebViewFrame({ palette, size, inject }, options);
      return frame.current;
    });
  }, [life, withFrame, palette, size]);

  return (
    <View
      style={box}
      onLayout={({ nativeEvent: { layout } }) => {
        size.value = { width: layout.width, height: layout.height };
      }}
    >
      <WebView
        key={life.count}
        ref={view}
        source={SOURCE}
        style={{ backgroundColor: "transparent" }}
        originWhitelist={ALL_ORIGINS}
        scrollEnabled={false}
        onShouldStartLoadWithRequest={mayLoad}
        onLoad={() => setLife((now) => (now.isLoaded ? now : { ...now, isLoaded: true }))}
        onMessage={({ nativeEvent }) => frame.current?.receive(nativeEvent.data)}
        onContentProcessDidTerminate={revive}
        onRenderProcessGone={revive}
      />
    </View>
  );
}
