// Holds a chat through the types that openapi-typescript makes of the schema, and prints the reply.
import createClient from "openapi-fetch";
import type { paths } from "./schema.js";

declare const process: { argv: string[] };
const [baseUrl, key] = process.argv.slice(2);
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${key}` } });

const steps = [{ id: "bye", kind: "end", line: "Goodbye." }];
const agent = await api.POST("/api/v1/agents/", { body: { flow: { format: 1, name: "Hello", steps } } });
const id = agent.data!.id;
await api.POST("/api/v1/agents/{id}/publish/", { params: { path: { id } }, body: {} });
const call = await api.POST("/api/v1/calls/", { body: { agent: id, channel: "chat", data: { name: "Ana" } } });
const reply = await api.POST("/api/v1/calls/{id}/messages/", {
  params: { path: { id: call.data!.id } },
  body: { text: "Hello" },
});
const said: string[] = reply.data!.said;
console.log(said.join(" "), reply.data!.outcome);
