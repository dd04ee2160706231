import "react-native-get-random-values";
import "react-native-url-polyfill/auto";
import { AppRegistry } from "react-native";
import { App } from "./app";

AppRegistry.registerComponent("VitrineExample", () => App);
