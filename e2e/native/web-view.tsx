// A stand-in for react-native-webview, which has no version for the web. The page in it, and its frames, are the real ones.
import { useImperativeHandle, useRef } from "react";

export function WebView({ ref, source, onLoad, onMessage }) {
  const frame = useRef(null);
  useImperativeHandle(ref, () => ({ injectJavaScript: (script) => frame.current.contentWindow.eval(script) }));
  const start = () => {
    const postMessage = (data) => setTimeout(() => onMessage({ nativeEvent: { data } }));
    frame.current.contentWindow.ReactNativeWebView = { postMessage };
    onLoad();
  };
  return (
    <iframe
      ref={frame}
      title="WebView"
      srcDoc={source.html}
      style={{ flex: 1, minHeight: 0, border: 0 }}
      onLoad={start}
    />
  );
}
