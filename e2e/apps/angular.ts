import { start } from "./angular-app.ts";

start();
