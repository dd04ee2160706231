import { Component, input } from "@angular/core";

/** The inputs fill in as the model writes them. */
@Component({
  selector: "app-weather-card",
  host: { class: "weather" },
  template: "<strong>{{ city() }}</strong> {{ celsius() }}°",
})
export class WeatherCard {
  readonly city = input<string>();
  readonly celsius = input<number>();
}
