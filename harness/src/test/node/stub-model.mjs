// A model that makes one tool call and then stops, in the streaming formats of Anthropic's, OpenAI's and Google's APIs.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };

// Each API: the tools that a request offers, the tool results in it, and the events of a reply.
const anthropic = {
  tools: (request) => request.tools ?? [],
  results: (request) => request.messages.flatMap((message) => message.content).filter((part) => part.type === "tool_result"),
  reply: (tool, input) => [
    { type: "message_start", message: { id: "msg_1", type: "message", role: "assistant", model: "stub", content: [], usage } },
    {
      type: "content_block_start",
      index: 0,
      content_block: tool ? { type: "tool_use", id: "toolu_1", name: tool.name, input: {} } : { type: "text", text: "" },
    },
    {
      type: "content_block_delta",
      index: 0,
      delta: tool ? { type: "input_json_delta", partial_json: JSON.stringify(input) } : { type: "text_delta", text: "Done." },
    },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ],
};

const openAi = {
  tools: (request) =>
    (request.tools ?? []).flatMap((tool) => tool.tools?.map(({ name }) => ({ name, namespace: tool.name })) ?? tool),
  results: (request) => request.input.filter((item) => item.type === "function_call_output"),
  reply: (tool, input) => [
    { type: "response.created", response: { id: "resp_1" } },
    {
      type: "response.output_item.done",
      item: tool
        ? { type: "function_call", call_id: "call_1", name: tool.name, namespace: tool.namespace, arguments: JSON.stringify(input) }
        : { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] },
    },
    { type: "response.completed", response: { id: "resp_1", usage } },
  ],
};

const google = {
  tools: (request) => (request.tools ?? []).flatMap((tool) => tool.functionDeclarations ?? []),
  results: (request) => request.contents.flatMap((content) => content.parts).filter((part) => part.functionResponse),
  reply: (tool, args) => [
    {
      candidates: [
        { content: { role: "model", parts: [tool ? { functionCall: { name: tool.name, args } } : { text: "Done." }] }, finishReason: "STOP" },
      ],
    },
  ],
};

const apis = { messages: anthropic, responses: openAi, streamGenerateContent: google };

/** Calls the first tool whose name matches. `result` becomes what the client says came of that. */
export async function stubModel(name, input) {
  const model = { offered: [], result: undefined };
  const server = createServer(async (request, response) => {
    const api = apis[request.url.match(/(\w+)(\?.*)?$/)?.[1]];
    if (!api || request.method !== "POST") return response.writeHead(404).end();
    const body = await json(request);
    const [result] = api.results(body);
    if (result) model.result = JSON.stringify(result);
    model.offered.push(...api.tools(body).map((tool) => tool.name));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of api.reply(!result && api.tools(body).find((tool) => name.test(tool.name)), input)) {
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    }
    response.end();
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(model, { url: `http://127.0.0.1:${server.address().port}` });
}
