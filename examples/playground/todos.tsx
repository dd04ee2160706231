import { useAgent } from "vitrine/react";
import type { DeskState, Todo } from "./data.ts";

/** State that the person and the agent both edit. */
export function Todos() {
  const { state, setState } = useAgent<DeskState>();
  const update = (change: (todos: Todo[]) => Todo[]) => setState((now) => ({ ...now, todos: change(now.todos ?? []) }));
  const toggle = (id: string) =>
    update((todos) => todos.map((todo) => (todo.id === id ? { ...todo, done: !todo.done } : todo)));
  const add = (form: FormData) =>
    update((todos) => [...todos, { id: crypto.randomUUID(), text: String(form.get("text")), done: false }]);

  return (
    <section className="card" aria-label="To-dos">
      <header>
        <h2>To-dos</h2>
        <small>Shared with the assistant</small>
      </header>
      <ul>
        {state.todos?.map(({ id, text, done }) => (
          <li key={id}>
            <label>
              <input type="checkbox" checked={done} onChange={() => toggle(id)} />
              <span>{text}</span>
            </label>
          </li>
        ))}
      </ul>
      <form action={add}>
        <input name="text" aria-label="New to-do" placeholder="Add a to-do" autoComplete="off" required />
      </form>
    </section>
  );
}
