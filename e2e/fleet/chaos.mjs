// People chat with three instances while those, their connections and their database fail. Then all is checked against the log.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual, parseArgs } from "node:util";
import { createClient } from "vitrine";
import { postgresStore } from "vitrine/postgres";
import { startFleet } from "./faults.mjs";
import { wiretap } from "./wiretap.mjs";

const option = (value) => ({ type: "string", default: value });
const { values } = parseArgs({ options: { seed: option("1"), threads: option("200"), seconds: option("120") } });
const [seed, threadCount, seconds] = [values.seed, values.threads, values.seconds].map(Number);
const LEASE_MS = 3000;
/** How long after the last fault every thread must have come to rest. */
const SETTLE_MS = 60_000;

/** Lehmer's generator. The seed fixes the faults and what each person says, but not how those fall together in time. */
function generator(stream) {
  let state = (seed * 7919 + stream * 104_729) % 2_147_483_647 || 1;
  const next = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  next();
  return next;
}

const folder = mkdtempSync(join(tmpdir(), "vitrine-chaos-"));
const effects = join(folder, "effects");
writeFileSync(effects, "");
const connections = new Set();
const fleet = await startFleet({ effects, leaseMs: LEASE_MS, random: generator(0), connections });
const violations = [];
const counts = {};
const count = (name, by = 1) => Object.assign(counts, { [name]: (counts[name] ?? 0) + by });

function tab(name) {
  const tap = wiretap(connections);
  const client = createClient({
    runtimeUrl: `${fleet.url}/api/copilot`,
    headers: { "x-user": name },
    fetch: tap.fetch,
    onError() {},
  });
  return { ...tap, thread: client.thread({ threadId: name }) };
}

/** Each person has a second tab, which watches and races the first to answer approvals. */
const people = Array.from({ length: threadCount }, (_, i) => ({
  name: `t${i}`,
  tabs: [tab(`t${i}`), tab(`t${i}`)],
  said: [],
}));

async function say({ tabs, said }, words) {
  const [{ thread }] = tabs;
  const sending = thread.send(words);
  said.push(thread.messages.get().at(-1).id);
  await sending;
}

async function chat(person, random, until) {
  const threads = person.tabs.map(({ thread }) => thread);
  while (Date.now() < until) {
    await sleep(random() * 20 * threadCount);
    const [interrupt] = threads[0].interrupts.get();
    if (threads[0].error.get()) await threads[0].retry();
    else if (interrupt) await Promise.all(threads.map((thread) => thread.resolve(interrupt.id, { approved: true })));
    else await say(person, ["pay", "note", "10", "40"][Math.floor(random() * 4)]);
  }
}

async function hurt(random, until) {
  const names = Object.keys(fleet.faults);
  for (let round = 0; Date.now() < until; round++) {
    await sleep(500 + random() * 1500);
    // One of each first, so that the short form has them all.
    const name = names[round] ?? names[Math.floor(random() * names.length)];
    await fleet.faults[name]();
    count(name);
  }
}

async function finish(person) {
  const [first, second] = person.tabs.map(({ thread }) => thread);
  const agree = () =>
    [first, second].every(({ status }) => status.get() === "idle") &&
    isDeepStrictEqual(first.messages.get(), second.messages.get());
  await say(person, "2");
  // A pool may still hold a connection that the last crash has ended.
  while (!agree())
    await Promise.all([first.retry(), second.error.get() && !first.error.get() && second.retry(), sleep(200)]);
  person.hasSettled = true;
}

function checkStreams({ name, tabs }, log) {
  for (const { from, appends } of tabs.flatMap(({ streams }) => streams)) {
    let last = Number(from);
    for (const [cursor, events] of appends) {
      if (events && cursor !== last + 1) violations.push(`${name}: append ${cursor} was delivered after ${last}`);
      if (cursor > log.length || (events && !isDeepStrictEqual(events, log[cursor - 1])))
        violations.push(`${name}: append ${cursor} was delivered, and is not so in the log`);
      count("events delivered", events?.length ?? 0);
      last = cursor;
    }
  }
}

function checkRuns(name, events) {
  const turns = events.filter(({ type }) => type.startsWith("RUN_"));
  if (turns.length % 2 || turns.some(({ type }, i) => (type === "RUN_STARTED") !== (i % 2 === 0)))
    violations.push(`${name}: runs overlap, or one has no end`);
  const ids = turns.flatMap(({ type, runId }) => (type === "RUN_STARTED" ? runId : []));
  if (new Set(ids).size < ids.length) violations.push(`${name}: a request started two runs`);
  count("runs", ids.length);
  count("runs interrupted", turns.filter(({ code }) => code === "run_interrupted").length);
}

async function check(store, person) {
  const { name, tabs, said, hasSettled } = person;
  const { key, snapshot } = await store.load({ owner: `user:${name}`, agentId: "default", threadId: name });
  const log = (await store.read(key, 0, 1e6)).map((events) => events.split("\n").map((line) => JSON.parse(line)));
  if (!hasSettled)
    violations.push(
      `${name} is stuck: ${tabs.map(({ thread }) => `${thread.status.get()} ${thread.error.get() ?? ""}`)}`,
    );
  if (!isDeepStrictEqual(tabs[0].thread.messages.get(), snapshot.messages))
    violations.push(`${name} does not show what is stored`);
  const stored = snapshot.messages.filter(({ role }) => role === "user").map(({ id }) => id);
  if (!isDeepStrictEqual(stored, said)) violations.push(`${name}: what was said is not what is stored`);
  checkStreams(person, log);
  checkRuns(name, log.flat());
  const approved = (await store.records(key)).filter(({ fields }) => fields.status === "approved").map(({ id }) => id);
  const calls = snapshot.messages.flatMap(({ toolCalls = [] }) => toolCalls);
  return calls
    .filter(({ id, function: { name } }) => name !== "pay" || approved.some((record) => record.includes(id)))
    .map(({ id }) => id);
}

try {
  for (const { tabs } of people) tabs[1].thread.messages.subscribe(() => {});
  const until = Date.now() + seconds * 1000;
  const chats = people.map((person, i) => chat(person, generator(i + 2), until));
  await hurt(generator(1), until);
  const calm = Date.now();
  await Promise.race([Promise.all(people.map((person, i) => chats[i].then(() => finish(person)))), sleep(SETTLE_MS)]);
  count("seconds to settle", Math.round((Date.now() - calm) / 1000));

  const store = postgresStore(fleet.databaseUrl);
  const allowed = new Set((await Promise.all(people.map((person) => check(store, person)))).flat());
  await store.close();
  const ran = readFileSync(effects, "utf8").split("\n").slice(0, -1);
  count("tools run", ran.length);
  for (const id of ran)
    if (!allowed.delete(id)) violations.push(`The call ${id} ran twice, or with no record or approval`);
} finally {
  await fleet.stop();
  rmSync(folder, { recursive: true });
}

console.log(`Seed ${seed}, ${threadCount} threads, ${seconds} s:`, counts);
console.log(
  violations.length ? `${violations.length} violations:\n${violations.slice(0, 20).join("\n")}` : "No violation.",
);
process.exit(violations.length ? 1 : 0);
