// The connection to the host: JSON-RPC through postMessage, as MCP Apps defines it. Nothing here reaches the model.

/**
 * @typedef {object} HostContext
 * @property {'light' | 'dark'} [theme]
 * @property {{variables?: Record<string, string | undefined>}} [styles]
 * @property {string} [displayMode]
 * @property {string[]} [availableDisplayModes]
 * @property {{height?: number, maxHeight?: number}} [containerDimensions]
 *
 * @typedef {{isError?: boolean, content?: {text?: string}[], structuredContent?: unknown, _meta?: Record<string, unknown>}} ToolResult
 */

/** The server has answered, and said no. */
export class Refusal extends Error {}

/** Longer than any call takes, with time for the host to ask the person first. */
const answerTimeoutMs = 90_000;

export class Host {
  /** @type {Map<number, (reply: {result?: unknown, error?: {message?: string}}) => void>} */
  #open = new Map();
  #lastId = 0;

  /** @param {Record<string, (params: any) => void>} handlers By method, for the host's notifications and requests. */
  constructor(handlers) {
    addEventListener('message', ({ source, data }) => {
      if (source !== parent || data?.jsonrpc !== '2.0') return;
      if (data.method === undefined) return this.#open.get(data.id)?.(data);
      const known = Object.hasOwn(handlers, data.method);
      if (known) handlers[data.method](data.params ?? {});
      if (data.id === undefined) return;
      this.#send({ id: data.id, ...(known ? { result: {} } : { error: { code: -32601, message: 'Method not found' } }) });
    });
  }

  /** @param {object} message */
  #send(message) {
    parent.postMessage({ jsonrpc: '2.0', ...message }, '*');
  }

  /** @param {string} method @param {object} params */
  notify(method, params = {}) {
    this.#send({ method, params });
  }

  /** @param {string} method @param {object} params @returns {Promise<any>} */
  request(method, params) {
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.#open.get(id)?.({ error: { message: 'No answer came.' } }), answerTimeoutMs);
      this.#open.set(id, ({ result, error }) => {
        clearTimeout(timer);
        this.#open.delete(id);
        if (error) reject(new Error(error.message));
        else resolve(result);
      });
      this.#send({ id, method, params });
    });
  }

  /** @param {string} name @param {object} args @returns {Promise<any>} Its structured content. */
  async callTool(name, args) {
    /** @type {ToolResult} */
    const result = await this.request('tools/call', { name, arguments: args });
    if (result.isError) throw new Refusal(result.content?.[0]?.text);
    return result.structuredContent;
  }
}
