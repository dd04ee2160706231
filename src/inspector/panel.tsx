import { signal } from "@preact/signals-core";
import type { ClientModel } from "../client/client.ts";
import type { Happening } from "../client/connection.ts";
import { renderInto } from "../dom/render.ts";
import { h } from "../view/jsx.ts";
import { listen } from "../view/listen.ts";
import type { ViewNode } from "../view/nodes.ts";
import { downloadFixture } from "./export.ts";
import { Log } from "./log.ts";
import { STYLES } from "./styles.ts";
import { type Row, TABS } from "./tabs.ts";

type Tab = keyof typeof TABS;

/** The latest so many rows are drawn. A search reaches the others. */
const SHOWN = 300;
const PREVIEW = 200;

const textOf = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

function inspectorView(client: ClientModel, log: Log): ViewNode {
  const view = signal({
    isOpen: false,
    wasOpen: false,
    tab: "Events" as Tab,
    search: "",
    thread: "",
    opened: [] as string[],
  });
  const set = (change: Partial<typeof view.value>) => {
    view.value = { ...view.peek(), ...change };
  };
  const close = () => set({ isOpen: false });
  const focused = listen({}, (element) => view.peek().wasOpen && element.focus());
  const closeOnEscape = listen({ keydown: ({ key }) => key === "Escape" && close() });
  const bindSearch = listen<HTMLInputElement>({ input: (_, { value }) => set({ search: value }) }, (input) =>
    input.focus(),
  );
  const bindThread = listen<HTMLSelectElement>({ change: (_, { value }) => set({ thread: value }) });

  function row({ key, title, preview, aside, value }: Row): ViewNode {
    const { tab, opened } = view.value;
    const id = `${tab} ${key}`;
    const isOpen = opened.includes(id);
    const toggle = () => set({ opened: isOpen ? opened.filter((other) => other !== id) : [...opened, id] });
    return (
      <div key={id} class="row">
        <button class="line" type="button" aria-expanded={isOpen} onClick={toggle}>
          <span class="title">{title}</span>
          <span class="preview">{preview?.slice(0, PREVIEW)}</span>
          <span class="aside">{aside}</span>
        </button>
        {isOpen && <pre>{textOf(value)}</pre>}
      </div>
    );
  }

  function Panel(): ViewNode {
    const { tab, search, thread: chosen } = view.value;
    const { agentId, threadId } = log.watch().threads.get(chosen) ?? log.latest ?? {};
    const thread = client.model({ agentId, threadId });
    const matches = ({ title, value }: Row) =>
      !search || `${title} ${textOf(value)}`.toLowerCase().includes(search.toLowerCase());
    const rows = TABS[tab](log, thread).filter(matches);
    return (
      <section class="panel" aria-label="Vitrine inspector" use={closeOnEscape}>
        <div class="bar">
          <input type="search" aria-label="Search" placeholder="Search" value={search} use={bindSearch} />
          <select aria-label="Thread" value={chosen} use={bindThread}>
            <option value="">Latest thread</option>
            {[...log.threads.keys()].map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
          <button type="button" onClick={() => downloadFixture(client, thread).catch(client.connection.report)}>
            Export fixture
          </button>
          <button type="button" onClick={close}>
            Close
          </button>
        </div>
        <div class="bar">
          {(Object.keys(TABS) as Tab[]).map((name) => (
            <button class="tab" type="button" aria-pressed={name === tab} onClick={() => set({ tab: name })}>
              {name}
            </button>
          ))}
        </div>
        <div class="rows">
          {rows.length > SHOWN && <p>{`${rows.length - SHOWN} earlier rows are not shown. Search to find them.`}</p>}
          {rows.length ? rows.slice(-SHOWN).map(row) : <p>Nothing here.</p>}
        </div>
      </section>
    );
  }

  function Inspector(): ViewNode {
    if (view.value.isOpen) return <Panel />;
    const { length } = log.watch().errors;
    return (
      <button
        class="launcher"
        type="button"
        aria-label="Inspector"
        title="Vitrine inspector"
        onClick={() => set({ isOpen: true, wasOpen: true })}
        use={focused}
      >
        {length ? `{ ${length} }` : "{ }"}
      </button>
    );
  }
  return <Inspector />;
}

/** Shows the inspector until `stop` is aborted. `early` is what happened, and when, while this module was loading. */
export function mount(client: ClientModel, early: readonly [Happening, number][], stop: AbortSignal): void {
  const log = new Log();
  for (const [happening, at] of early) log.add(happening, at);
  client.connection.tap = (happening) => log.add(happening, performance.now());

  const host = document.body.appendChild(document.createElement("vitrine-inspector"));
  const shadow = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLES);
  shadow.adoptedStyleSheets = [sheet];
  // It has no outlets, so nothing to mount in them.
  const remove = renderInto(
    shadow.appendChild(document.createElement("div")),
    inspectorView(client, log),
    undefined as never,
  );
  stop.addEventListener("abort", () => {
    remove();
    host.remove();
  });
}
