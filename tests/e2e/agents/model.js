// A mock model on loopback, whose part a test plays. Each request waits until the test has chosen the reply.

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

import { eventually } from './eventually.js';

/** @import { Api, Call } from './apis.js' */
/** @typedef {{ body: any, reply: (calls: Call[]) => void }} Request */

const newId = () => `call_${crypto.randomUUID().slice(0, 8)}`;

/** The requests of the main agent, or of one subagent. */
export class Conversation {
  /** The request that awaits its reply. @type {Request | undefined} */
  pending;
  #api;
  #explain;

  /**
   * @param {Api} api
   * @param {() => Promise<string>} explain
   */
  constructor(api, explain) {
    this.#api = api;
    this.#explain = explain;
  }

  /** The tools that the next request lists in full. */
  async tools() {
    return this.#api.tools((await this.#request()).body);
  }

  /** All that the next request tells the model, as JSON. After `finish`, this waits until the model is woken. */
  async heard() {
    return JSON.stringify(this.#api.messages((await this.#request()).body));
  }

  /**
   * Calls a tool, and returns the text of its result.
   * @param {string} name Without the prefix that the client gives it.
   * @param {Call['input']} input
   */
  async call(name, input) {
    const [id] = await this.start(name, input);
    return this.result(id);
  }

  /**
   * Calls a tool that the client has not listed, as a model might that knows its name.
   * @param {string} name
   * @param {object} input
   */
  async callUnlisted(name, input) {
    const id = newId();
    await this.#reply([{ id, tool: { name }, input }]);
    return this.result(id);
  }

  /**
   * Calls a tool once for each input, all in one reply. Returns the calls' ids.
   * @param {string} name
   * @param {Call['input'][]} inputs
   */
  async start(name, ...inputs) {
    const tools = await this.tools();
    const tool = tools.find((tool) => tool.name === name || tool.name.endsWith(`_${name}`));
    assert.ok(tool, `${name} is not among ${tools.map((tool) => tool.name).join(', ')}.`);
    const calls = inputs.map((input) => ({ id: newId(), tool, input }));
    await this.#reply(calls);
    return calls.map(({ id }) => id);
  }

  /** @param {string} id */
  async result(id) {
    return this.#api.result((await this.#request()).body, id) ?? assert.fail(`No result in ${await this.heard()}`);
  }

  /** Ends the turn. */
  finish() {
    return this.#reply([]);
  }

  async #request() {
    await eventually(
      () => this.pending,
      async () => `The model got no request.\n${await this.#explain()}`,
    );
    return /** @type {Request} */ (this.pending);
  }

  /** @param {Call[]} calls */
  async #reply(calls) {
    const { reply } = await this.#request();
    this.pending = undefined;
    reply(calls);
  }
}

export class MockModel {
  /** By the prompt that they start with. @type {Map<string, Conversation>} */
  #subagents = new Map();
  #api;
  #explain;
  #server;

  /**
   * @param {Api} api
   * @param {() => Promise<string>} explain What the client has shown, for when a request fails to come.
   */
  constructor(api, explain) {
    this.#api = api;
    this.#explain = explain;
    this.main = new Conversation(api, explain);
    this.#server = createServer(async (request, response) => {
      if (request.method !== 'POST' || !api.path.test(request.url ?? '')) return void response.writeHead(404).end();
      const body = /** @type {any} */ (await json(request));
      /** @param {Call[]} calls */
      const reply = (calls) => {
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        for (const event of api.events(calls)) {
          response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
        }
        response.end();
      };
      // A request on the side, such as for a title, has no tools or prescribes the answer's format.
      if (api.tools(body).length === 0 || body.text?.format) reply([]);
      else this.#conversationOf(body).pending = { body, reply };
    });
  }

  /** Returns the base URL. */
  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (this.#server.address()).port}`;
  }

  /**
   * The conversation of the subagent that will be given this prompt.
   * @param {string} prompt
   */
  subagent(prompt) {
    const conversation = new Conversation(this.#api, this.#explain);
    this.#subagents.set(prompt, conversation);
    return conversation;
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** @param {any} body */
  #conversationOf(body) {
    // A subagent is known by its prompt. The parent's messages hold that prompt too, but only in a tool call.
    const isHeard = (/** @type {any} */ { role, type }) => role === 'user' || type === 'agent_message';
    const heard = JSON.stringify(this.#api.messages(body).filter(isHeard));
    return [...this.#subagents].find(([prompt]) => heard.includes(prompt))?.[1] ?? this.main;
  }
}
