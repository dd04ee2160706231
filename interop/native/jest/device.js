// Jest runs on Node, which has much that a phone lacks. This leaves the globals that React Native has, with its own
// XMLHttpRequest. The native modules are stand-ins; the one for networking uses real sockets.
import { webcrypto } from "node:crypto";
import { request } from "node:http";
import { DeviceEventEmitter, NativeModules } from "react-native";

let isTornDown = false;
const emit = (name, ...args) => isTornDown || DeviceEventEmitter.emit(name, args);
const requests = [];

// A run outlives its chat, and Jest throws if its stream reaches React Native after the last test.
afterAll(() => {
  isTornDown = true;
  for (const outgoing of requests) outgoing.destroy();
});

Object.assign(NativeModules.Networking, {
  sendRequest({ method, url, data, headers, incrementalUpdates }, created) {
    const id = requests.length + 1;
    const complete = (error) => emit("didCompleteNetworkResponse", id, error?.message, false);
    const outgoing = request(url, { method, headers }, (response) => {
      let text = "";
      emit("didReceiveNetworkResponse", id, response.statusCode, response.headers, url);
      response.setEncoding("utf8").on("error", complete);
      response.on("data", (chunk) => {
        if (incrementalUpdates) emit("didReceiveNetworkIncrementalData", id, chunk, 0, -1);
        else text += chunk;
      });
      response.on("end", () => {
        if (!incrementalUpdates) emit("didReceiveNetworkData", id, text);
        complete();
      });
    });
    requests.push(outgoing.on("error", complete).end(data.string));
    created(id);
  },
  abortRequest: (id) => requests[id - 1].destroy(),
});

for (const name of ["ReadableStream", "TransformStream", "MessageChannel", "structuredClone", "crypto", "fetch"])
  delete global[name];
require("react-native/Libraries/Core/setUpXHR");

NativeModules.RNGetRandomValues = {
  getRandomBase64: (length) => Buffer.from(webcrypto.getRandomValues(new Uint8Array(length))).toString("base64"),
};
global.nativeCallSyncHook = () => {};

jest.mock("@react-native-async-storage/async-storage", () => {
  const items = new Map();
  return { getItem: async (key) => items.get(key) ?? null, setItem: async (key, value) => items.set(key, value) };
});
jest.mock("react-native-webview", () => {
  const { createElement, useImperativeHandle } = require("react");
  function WebView({ ref, ...props }) {
    useImperativeHandle(ref, () => ({ injectJavaScript() {} }));
    return createElement("WebView", props);
  }
  return { WebView };
});
