/** A tool call that the mock model answers with. */
export interface Call {
  name: string;
  /** An object, or the text for a free-form tool. */
  input: object | string;
  namespace?: string;
}

/** The server-sent events of one model answer: a tool call, or else a word of text. */
type Protocol = (call: Call | undefined, id: string, model: string) => object[];

const anthropic: Protocol = (call, id, model) => {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const block = call ? { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} } : { type: "text", text: "" };
  const delta = call
    ? { type: "input_json_delta", partial_json: JSON.stringify(call.input) }
    : { type: "text_delta", text: "ok" };
  return [
    {
      type: "message_start",
      message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
};

function responseItem(call: Call | undefined, id: string): object {
  if (!call) return { type: "message", role: "assistant", id, content: [{ type: "output_text", text: "ok" }] };
  const { name, namespace, input } = call;
  return typeof input === "string"
    ? { type: "custom_tool_call", call_id: id, name, namespace, input }
    : { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) };
}

const responses: Protocol = (call, id) => [
  { type: "response.created", response: { id } },
  { type: "response.output_item.done", item: responseItem(call, `item_${id}`) },
  { type: "response.completed", response: { id, usage: { input_tokens: 1, output_tokens: 1, total_tokens: 2 } } },
];

const gemini: Protocol = (call) => {
  const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "ok" };
  return [
    {
      candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [part] } }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    },
  ];
};

const chat: Protocol = (call, id, model) => {
  const called = call && { name: call.name, arguments: JSON.stringify(call.input) };
  const delta = called
    ? { role: "assistant", tool_calls: [{ index: 0, id: `call_${id}`, type: "function", function: called }] }
    : { role: "assistant", content: "ok" };
  const head = { id, created: 1, model, object: "chat.completion.chunk" };
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [
    { ...head, choices: [{ index: 0, delta, finish_reason: null }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason: call ? "tool_calls" : "stop" }], usage },
  ];
};

const ROUTES: [ending: string, protocol: Protocol][] = [
  ["/v1/messages", anthropic],
  ["/v1/responses", responses],
  [":streamGenerateContent", gemini],
  ["/v1/chat/completions", chat],
];

export function protocolFor(path: string): Protocol | undefined {
  return ROUTES.find(([ending]) => path.endsWith(ending))?.[1];
}

export function encodeEvents(protocol: Protocol, events: readonly object[]): string {
  const lines = events.map(
    (event) => `${"type" in event ? `event: ${String(event.type)}\n` : ""}data: ${JSON.stringify(event)}\n\n`,
  );
  return lines.join("") + (protocol === chat ? "data: [DONE]\n\n" : "");
}
