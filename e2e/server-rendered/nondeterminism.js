/** Callers whose own use of a clock is not under test: the frameworks and Node.js. */
const EXEMPT_CALLER = /node_modules\/(react|react-dom|vue|@vue|@angular|rxjs)\/|\(?node:/;

/** Runs `render`, and returns each read of a clock or a random source that it made, with the calling stack frame. */
export async function listNondeterministicCalls(render) {
  const calls = [];
  function recordCall(name, trap) {
    const trace = {};
    Error.captureStackTrace(trace, trap);
    const caller = trace.stack.split("\n")[1].trim();
    if (!EXEMPT_CALLER.test(caller)) calls.push(`${name} ${caller}`);
  }
  for (const [owner, name] of [
    [Math, "random"],
    [crypto, "getRandomValues"],
    [crypto, "randomUUID"],
    [Date, "now"],
    [performance, "now"],
  ]) {
    const original = owner[name];
    owner[name] = function trap(...args) {
      recordCall(name, trap);
      return original.apply(this, args);
    };
  }
  globalThis.Date = new Proxy(Date, {
    construct: function trap(target, args, newTarget) {
      if (!args.length) recordCall("new Date", trap);
      return Reflect.construct(target, args, newTarget);
    },
  });
  await render();
  return calls;
}
