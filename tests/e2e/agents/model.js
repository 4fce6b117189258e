// A mock model on loopback. It calls one tool, and then only notes what the client sends it.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** @typedef {{ name: string, namespace?: string }} Tool */
/** @typedef {{ id: string, tool: Tool, input: object }} ToolCall */
/**
 * One maker's streaming API.
 * @typedef {object} Api
 * @property {RegExp} path
 * @property {(request: any) => Tool[]} tools
 * @property {(request: any) => string[]} results The text of the command's result, if it is in the conversation.
 * @property {(request: any) => ToolCall | undefined} [search] The call that loads the server's tools, if one is due.
 * @property {(call?: ToolCall) => Record<string, unknown>[]} events A reply: the call, or else a last word.
 */

const callId = 'call_command';
const searchId = 'call_search';
export const lastWord = 'The mock has finished.';

/** @type {(content: any) => string} */
const textOf = (content) =>
  typeof content === 'string' ? content : content.map((/** @type {any} */ part) => part.text).join('\n');

/** @type {Api} */
export const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  tools: (request) => request.tools ?? [],
  results: (request) =>
    request.messages
      .flatMap((/** @type {any} */ message) => message.content)
      .filter((/** @type {any} */ block) => block.tool_use_id === callId)
      .map((/** @type {any} */ block) => textOf(block.content)),
  // Claude Code hides MCP tools behind this one, which also waits for servers that are still connecting.
  search(request) {
    const tool = anthropic.tools(request).find(({ name }) => name === 'ToolSearch');
    if (!tool || JSON.stringify(request.messages).includes(searchId)) return undefined;
    return { id: searchId, tool, input: { query: 'select:mcp__shell-registry__execute_shell_command' } };
  },
  events(call) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const id = crypto.randomUUID();
    return [
      { type: 'message_start', message: { id, type: 'message', role: 'assistant', model: 'mock', content: [], usage } },
      {
        type: 'content_block_start',
        index: 0,
        content_block: call
          ? { type: 'tool_use', id: call.id, name: call.tool.name, input: {} }
          : { type: 'text', text: '' },
      },
      {
        type: 'content_block_delta',
        index: 0,
        delta: call
          ? { type: 'input_json_delta', partial_json: JSON.stringify(call.input) }
          : { type: 'text_delta', text: lastWord },
      },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** @type {Api} */
export const openai = {
  path: /^\/responses$/,
  tools: (request) =>
    (request.tools ?? []).flatMap((/** @type {any} */ tool) =>
      tool.type === 'namespace'
        ? tool.tools.map((/** @type {Tool} */ { name }) => ({ name, namespace: tool.name }))
        : [tool],
    ),
  results: (request) =>
    request.input
      .filter((/** @type {any} */ item) => item.type === 'function_call_output')
      .map((/** @type {any} */ item) => textOf(item.output)),
  events(call) {
    const item = call
      ? {
          type: 'function_call',
          call_id: call.id,
          name: call.tool.name,
          namespace: call.tool.namespace,
          arguments: JSON.stringify(call.input),
        }
      : { type: 'message', role: 'assistant', content: [{ type: 'output_text', text: lastWord }] };
    const response = { id: crypto.randomUUID() };
    return [
      { type: 'response.created', response },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response },
    ];
  },
};

/** @type {Api} */
export const google = {
  path: /:streamGenerateContent/,
  tools: (request) => (request.tools ?? []).flatMap((/** @type {any} */ tool) => tool.functionDeclarations ?? []),
  results: (request) =>
    request.contents
      .flatMap((/** @type {any} */ content) => content.parts)
      .filter((/** @type {any} */ part) => part.functionResponse)
      .map((/** @type {any} */ { functionResponse: { response } }) => response.output ?? response.error),
  events(call) {
    const part = call ? { functionCall: { name: call.tool.name, args: call.input } } : { text: lastWord };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

export class MockModel {
  /** The conversation's requests so far, without the client's side requests, such as for a title. @type {any[]} */
  requests = [];
  #api;
  #server;

  /**
   * @param {Api} api
   * @param {object} input The arguments with which to call execute_shell_command.
   */
  constructor(api, input) {
    this.#api = api;
    this.#server = createServer(async (request, response) => {
      if (request.method !== 'POST' || !api.path.test(request.url ?? '')) return void response.writeHead(404).end();
      const body = await json(request);
      const tool = api.tools(body).find(({ name }) => name?.endsWith('execute_shell_command'));
      if (tool) this.requests.push(body);
      const call = tool && api.results(body).length === 0 ? { id: callId, tool, input } : api.search?.(body);
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      for (const event of api.events(call)) {
        response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
      }
      response.end();
    });
  }

  /** Returns the base URL. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`;
  }

  /** What the model was given as its call's result, if that has come. */
  get result() {
    return this.requests.flatMap(this.#api.results).at(0);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
