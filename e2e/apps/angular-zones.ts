import "zone.js";
import { provideZoneChangeDetection } from "@angular/core";
import { start } from "./angular-app.ts";

start(provideZoneChangeDetection());
