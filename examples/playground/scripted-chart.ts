/** The arguments that the scripted model streams to `generateSandboxedUi`. */
export const CHART = {
  initialHeight: 290,
  placeholderMessages: ["Counting tickets…", "Drawing the chart…"],
  css: `header{display:flex;align-items:center;gap:4px;margin-bottom:12px}h3{flex:1;margin:0;font-size:15px}
button{padding:3px 10px;border:0;border-radius:8px;background:none;color:var(--vitrine-muted);font-size:13px;cursor:pointer}
[aria-pressed=true]{background:var(--vitrine-surface);color:inherit}div{position:relative;height:220px}`,
  html: `<header><h3>New tickets</h3><button value="day" onclick="show(value)">Daily</button>
<button value="week" onclick="show(value)">Weekly</button></header><div><canvas role="img" aria-label="New tickets"></canvas></div>`,
  jsFunctions: `const theme = (name) => getComputedStyle(document.body).getPropertyValue("--vitrine-" + name);
Chart.defaults.color = theme("muted");
const chart = new Chart(document.querySelector("canvas"), { type: "bar", options: { maintainAspectRatio: false,
  plugins: { legend: { display: false } }, scales: { x: { grid: { display: false } }, y: { grid: { color: theme("border") } } } } });
async function show(per) {
  const { labels, counts } = await Websandbox.connection.remote.ticketVolume({ per });
  chart.data = { labels, datasets: [{ data: counts, backgroundColor: theme("accent"), borderRadius: 5 }] };
  chart.update();
  for (const button of document.querySelectorAll("button")) button.ariaPressed = button.value === per;
}`,
  jsExpressions: ['show("day")'],
};
