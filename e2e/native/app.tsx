import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Pressable, Text, View } from "react-native";
import * as vitrine from "vitrine/native";
import * as app from "../apps/contract.ts";

/** As AsyncStorage is. */
const storage = {
  getItem: async (key) => localStorage.getItem(key),
  setItem: async (key, value) => localStorage.setItem(key, value),
};

const Button = ({ title, onPress }) => (
  <Pressable role="button" onPress={onPress}>
    <Text>{title}</Text>
  </Pressable>
);

function Card({ title, tags, color }) {
  const [clicks, setClicks] = useState(0);
  return (
    <View testID="card">
      <Text style={{ color }}>{app.cardText(title, tags)}</Text>
      <Button title={`Clicked ${clicks}`} onPress={() => setClicks(clicks + 1)} />
    </View>
  );
}

function Tools() {
  const { state, setState } = vitrine.useAgent();
  vitrine.useComponent({ ...app.card, render: Card });
  vitrine.useFrontendTool(app.add);
  vitrine.useHumanInTheLoop({
    ...app.confirm,
    render: ({ status, args, respond }) =>
      status === "executing" && <Button title={`Confirm ${args.what}`} onPress={() => respond("yes")} />,
  });
  return <Button title={`Count ${state.count}`} onPress={() => setState({ count: state.count + 1 })} />;
}

createRoot(document.getElementById("root")).render(
  <vitrine.CopilotProvider {...app.options} runtimeUrl={`${location.origin}/api/copilot`} storage={storage}>
    <View style={{ height: "100vh" }}>
      <Tools />
      {app.config.board && <vitrine.A2UISurface id="board" />}
      <vitrine.CopilotChat suggestions={["What can you do?"]} />
    </View>
  </vitrine.CopilotProvider>,
);
