import { Component, signal } from "@angular/core";
import {
  CopilotPart,
  CopilotSidebar,
  injectAgentState,
  registerComponent,
  registerHumanInTheLoop,
} from "vitrine/angular";
import { z } from "zod";
import { DeleteAccount } from "./delete-account";
import { WeatherCard } from "./weather-card";

@Component({
  selector: "app-root",
  imports: [CopilotSidebar, CopilotPart],
  template: `
    <main>
      <h1>To-dos</h1>
      <ul>
        @for (todo of todos(); track todo.id) {
          <li>{{ todo.text }}</li>
        }
      </ul>
    </main>
    <copilot-sidebar [(open)]="open" [suggestions]="suggestions">
      <ng-template copilotPart="userMessage" let-message="message">
        <h4>{{ message.content }}</h4>
      </ng-template>
    </copilot-sidebar>
  `,
})
export class App {
  protected readonly open = signal(true);
  protected readonly todos = injectAgentState((state: { todos: { id: string; text: string }[] }) => state.todos);
  protected readonly suggestions = [
    "Weather in Beijing, Shanghai and Guangzhou",
    "Delete the Old Mill Coffee account",
    "Add a to-do to call Tidewater Books",
  ];

  constructor() {
    registerComponent({
      name: "showWeather",
      description: "Shows the weather in one city.",
      parameters: z.object({ city: z.string(), celsius: z.number() }),
      render: WeatherCard,
    });
    registerHumanInTheLoop({
      name: "deleteAccount",
      description: "Deletes an account, if the person approves.",
      parameters: z.object({ accountId: z.string() }),
      render: DeleteAccount,
    });
  }
}
