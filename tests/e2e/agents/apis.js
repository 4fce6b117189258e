// The streaming APIs of the three makers, as far as the mock model needs them.

/** @typedef {{ name: string, namespace?: string, schema?: any, description?: string }} Tool */
/** @typedef {{ id: string, tool: Tool, input: object | string }} Call Codex's `exec` takes a script as its input. */
/**
 * @typedef {object} Api
 * @property {RegExp} path
 * @property {(request: any) => Tool[]} tools Those that the model can call at once, without a search or a script.
 * @property {(request: any) => unknown[]} messages
 * @property {(request: any, id: string) => string | undefined} result The text that answers a call.
 * @property {(calls: Call[]) => Record<string, unknown>[]} events A reply: these calls, or else the last word.
 */

export const lastWord = 'The mock has finished.';

/** @type {(content: any) => string} */
const textOf = (content) =>
  typeof content === 'string' ? content : content.map((/** @type {any} */ part) => part.text).join('\n');

/** @type {Api} */
export const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  tools(request) {
    // The tools of a server that connects after the first request are added by a message.
    const added = request.messages
      .flatMap((/** @type {any} */ message) => message.content)
      .filter((/** @type {any} */ block) => block.type === 'tool_addition')
      .map((/** @type {any} */ block) => block.tool.name);
    return (request.tools ?? [])
      .filter((/** @type {any} */ tool) => !tool.defer_loading || added.includes(tool.name))
      .map((/** @type {any} */ { name, description, input_schema }) => ({ name, description, schema: input_schema }));
  },
  messages: (request) => request.messages,
  result(request, id) {
    const block = request.messages
      .flatMap((/** @type {any} */ message) => message.content)
      .find((/** @type {any} */ block) => block.tool_use_id === id);
    return block && `${block.is_error ? 'Error: ' : ''}${textOf(block.content)}`;
  },
  events(calls) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: crypto.randomUUID(), type: 'message', role: 'assistant', model: 'mock', content: [], usage };
    /** @type {[object, object][]} */
    const blocks = calls.map(({ id, tool, input }) => [
      { type: 'tool_use', id, name: tool.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(input) },
    ]);
    if (calls.length === 0)
      blocks.push([
        { type: 'text', text: '' },
        { type: 'text_delta', text: lastWord },
      ]);
    return [
      { type: 'message_start', message },
      ...blocks.flatMap(([content_block, delta], index) => [
        { type: 'content_block_start', index, content_block },
        { type: 'content_block_delta', index, delta },
        { type: 'content_block_stop', index },
      ]),
      { type: 'message_delta', delta: { stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** @type {Api} */
export const openai = {
  path: /^\/responses$/,
  tools: (request) =>
    [request, ...request.input]
      .flatMap((holder) => holder.tools ?? [])
      .flatMap((tool) => (tool.tools ?? [tool]).map((/** @type {any} */ inner) => [inner, tool.tools && tool.name]))
      .filter(([tool]) => tool.name && !tool.defer_loading)
      .map(([{ name, description, parameters }, namespace]) => ({ name, namespace, description, schema: parameters })),
  messages: (request) => request.input,
  result(request, id) {
    const item = request.input.find((/** @type {any} */ item) => item.call_id === id && 'output' in item);
    return item && textOf(item.output);
  },
  events(calls) {
    /** @type {object[]} */
    const items = calls.map(({ id, tool: { name, namespace }, input }) => ({
      call_id: id,
      name,
      namespace,
      ...(typeof input === 'string'
        ? { type: 'custom_tool_call', input }
        : { type: 'function_call', arguments: JSON.stringify(input) }),
    }));
    if (calls.length === 0)
      items.push({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text: lastWord }] });
    const response = { id: crypto.randomUUID() };
    return [
      { type: 'response.created', response },
      ...items.map((item) => ({ type: 'response.output_item.done', item })),
      { type: 'response.completed', response },
    ];
  },
};

/** @type {Api} */
export const google = {
  path: /:streamGenerateContent/,
  tools: (request) =>
    (request.tools ?? [])
      .flatMap((/** @type {any} */ tool) => tool.functionDeclarations ?? [])
      .map((/** @type {any} */ { name, description, parametersJsonSchema: schema }) => ({ name, description, schema })),
  messages: (request) => request.contents,
  result(request, id) {
    const part = request.contents
      .flatMap((/** @type {any} */ content) => content.parts)
      .find((/** @type {any} */ part) => part.functionResponse?.id?.endsWith(id));
    return part && (part.functionResponse.response.output ?? part.functionResponse.response.error);
  },
  events(calls) {
    /** @type {object[]} */
    const parts = calls.map(({ id, tool, input }) => ({ functionCall: { id, name: tool.name, args: input } }));
    if (calls.length === 0) parts.push({ text: lastWord });
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },
};
