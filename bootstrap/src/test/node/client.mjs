// Drives Sluice with the TypeScript SDK's client, approves one write, and prints what it saw.
// Arguments: the folder that holds node_modules, the command, and legacy, auto or a revision to pin.
import { createRequire } from "node:module";

const [packages, command, mode] = process.argv.slice(2);
const require = createRequire(`${packages}/`);
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const client = new Client(
  { name: "test", version: "1" },
  {
    capabilities: { elicitation: { form: {} } },
    versionNegotiation: { mode: mode.startsWith("2") ? { pin: mode } : mode },
  },
);
const forms = [];
client.setRequestHandler("elicitation/create", (request) => {
  forms.push(request.params.message);
  return { action: "accept", content: { approve: true } };
});
await client.connect(new StdioClientTransport({ command, env: process.env }));

const call = async (name, query) => (await client.callTool({ name, arguments: { query } })).content[0].text;
console.log(
  JSON.stringify({
    version: client.getNegotiatedProtocolVersion(),
    tools: (await client.listTools()).tools.map((tool) => tool.name),
    write: await call("db_write_prod", "INSERT INTO t VALUES (1)"),
    read: await call("db_query_prod", "SELECT n FROM t"),
    forms,
  }),
);
await client.close();
