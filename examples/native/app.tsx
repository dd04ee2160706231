import AsyncStorage from "@react-native-async-storage/async-storage";
import { KeyboardAvoidingView, Text } from "react-native";
import { CopilotChat, CopilotProvider, useComponent } from "vitrine/native";
import { z } from "zod";

function Desk() {
  useComponent({
    name: "showWeather",
    description: "Shows the weather in one city.",
    parameters: z.object({ city: z.string(), celsius: z.number(), color: z.string().optional() }),
    render: ({ city, celsius, color }) => <Text style={{ color, fontSize: 20 }}>{`${city}: ${celsius ?? "–"}°`}</Text>,
  });
  return <CopilotChat suggestions={["Weather in Beijing, Shanghai and Guangzhou"]} />;
}

export function App({ runtimeUrl = "http://127.0.0.1:3000/api/copilot" }) {
  return (
    <CopilotProvider runtimeUrl={runtimeUrl} storage={AsyncStorage}>
      <KeyboardAvoidingView behavior="padding" style={{ flex: 1 }}>
        <Desk />
      </KeyboardAvoidingView>
    </CopilotProvider>
  );
}
