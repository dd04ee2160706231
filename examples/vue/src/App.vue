<script setup lang="ts">
import { CopilotSidebar, useAgentState, useComponent, useHumanInTheLoop } from "vitrine/vue";
import { ref } from "vue";
import { z } from "zod";
import DeleteAccount from "./DeleteAccount.vue";
import WeatherCard from "./WeatherCard.vue";

const open = ref(true);
const todos = useAgentState((state: { todos: { id: string; text: string }[] }) => state.todos);
const suggestions = [
  "Weather in Beijing, Shanghai and Guangzhou",
  "Delete the Old Mill Coffee account",
  "Add a to-do to call Tidewater Books",
];

useComponent({
  name: "showWeather",
  description: "Shows the weather in one city.",
  parameters: z.object({ city: z.string(), celsius: z.number() }),
  render: WeatherCard,
});

useHumanInTheLoop({
  name: "deleteAccount",
  description: "Deletes an account, if the person approves.",
  parameters: z.object({ accountId: z.string() }),
  render: DeleteAccount,
});
</script>

<template>
  <main>
    <h1>To-dos</h1>
    <ul>
      <li v-for="todo in todos" :key="todo.id">{{ todo.text }}</li>
    </ul>
  </main>
  <CopilotSidebar v-model:open="open" :suggestions>
    <template #userMessage="{ message }">
      <h4>{{ message.content }}</h4>
    </template>
  </CopilotSidebar>
</template>
