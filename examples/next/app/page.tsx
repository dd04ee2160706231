"use client";

import { CopilotChat, useComponent } from "vitrine/react";
import { z } from "zod";

export default function Page() {
  useComponent({
    name: "showWeather",
    description: "Shows the weather in one city.",
    parameters: z.object({ city: z.string(), celsius: z.number() }),
    render: ({ city, celsius }) => (
      <h2>
        {city}: {celsius}°
      </h2>
    ),
  });
  return <CopilotChat />;
}
