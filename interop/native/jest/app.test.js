import { fireEvent, render, screen } from "@testing-library/react-native";
import { Linking } from "react-native";
import { App } from "./app";

const waitOptions = { timeout: 30_000 };
const renderApp = () => render(<App runtimeUrl={global.RUNTIME_URL} />);

async function sendMessage(text) {
  await screen.findByLabelText("Send", {}, waitOptions);
  await fireEvent.changeText(screen.getByLabelText("Message"), text);
  await fireEvent.press(screen.getByLabelText("Send"));
}

test("without the two polyfills, the provider names them", async () => {
  await expect(renderApp()).rejects.toThrow(/react-native-get-random-values.*react-native-url-polyfill/);
});

describe("with them", () => {
  beforeAll(() => void require("./index"));

  test("components, markdown and A2UI are drawn, and are there after a restart", async () => {
    await renderApp();
    await fireEvent.press(await screen.findByText(/^Weather in/, {}, waitOptions));
    await screen.findByText("Guangzhou: 28°", {}, waitOptions);
    await sendMessage("Make Shanghai's red");
    await screen.findByText("Updated", {}, waitOptions);
    await sendMessage("How do I add a tool?");
    // This reply stays open until it is stopped, so its text has arrived incrementally.
    await screen.findAllByText(/useFrontendTool/, {}, waitOptions);
    await fireEvent.press(screen.getByLabelText("Stop"));
    await screen.findByText("Stopped", {}, waitOptions);
    await sendMessage("Book a callback");
    expect((await screen.findAllByRole("radio", {}, waitOptions)).length).toBeGreaterThan(1);
    await screen.findByLabelText("Send", {}, waitOptions);

    await screen.unmount();
    await renderApp();
    await screen.findByText("Beijing: 22°", {}, waitOptions);
    await screen.findAllByRole("radio", {}, waitOptions);
  });

  test("a sandbox gets a WebView that goes nowhere, and hears only its own page", async () => {
    await renderApp();
    await sendMessage("Chart our ticket volume");
    await screen.findByText(/Drawing|Building|Loading|Counting/, {}, waitOptions);
    const [view] = screen.container.queryAll(({ type }) => type === "WebView");
    const mayLoad = (url) => view.props.onShouldStartLoadWithRequest({ url, isTopFrame: true });
    expect(["about:blank", "https://other.example/", "tel:1"].map(mayLoad)).toEqual([true, false, false]);
    expect(view.props.originWhitelist).toEqual(["*"]);

    await fireEvent(view, "load");
    await fireEvent(view, "message", { nativeEvent: { data: '{"type":"error","message":"Forged"}' } });
    expect(screen.queryByText("This could not be shown.")).toBeNull();
    expect(Linking.openURL).not.toHaveBeenCalled();
  });
});
