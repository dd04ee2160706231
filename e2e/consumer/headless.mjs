import { createClient } from "vitrine";

const thread = createClient({ runtimeUrl: `${process.argv[2]}/api/copilot` }).thread();
await thread.send("Hello");
console.log(thread.messages.get().at(-1).content);
