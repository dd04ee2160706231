import { z } from "zod";

const SKIES = { sunny: "☀️", cloudy: "☁️", rainy: "🌧️" };

export const weather = z.object({
  city: z.string(),
  celsius: z.number(),
  sky: z.enum(["sunny", "cloudy", "rainy"]),
  color: z.string().optional().describe("A CSS colour for the text"),
});

/** An ordinary component. Its props fill in as the model writes them. */
export function WeatherCard({ city, celsius, sky, color }: Partial<z.infer<typeof weather>>) {
  return (
    <div className="card weather" data-sky={sky} style={{ color }}>
      <span className="sky" aria-hidden>
        {sky && SKIES[sky]}
      </span>
      <div>
        <strong>{city}</strong>
        <small>{sky}</small>
      </div>
      <span className="degrees">{celsius ?? "–"}°</span>
    </div>
  );
}
