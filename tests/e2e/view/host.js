// A small host of MCP Apps. This half runs the server and serves two origins on loopback: the host's page, and
// the view under the policy that the specification gives a view by default. host-page.js is the other half.

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { getToolUiResourceUri, isToolVisibilityAppOnly, isToolVisibilityModelOnly, RESOURCE_MIME_TYPE } from '@modelcontextprotocol/ext-apps/app-bridge';
import { build } from 'esbuild';

const viewPolicy =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; media-src 'self' data:; connect-src 'none'";

/** @param {import('node:http').RequestListener} listener */
async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, close: () => server.close().closeAllConnections() };
}

/**
 * @param {import('@modelcontextprotocol/client/stdio').StdioServerParameters} launch
 * @param {{stateless?: boolean}} options
 */
export async function startHost(launch, { stateless = false } = {}) {
  const client = new Client(
    { name: 'test-host', version: '1' },
    {
      capabilities: { extensions: { 'io.modelcontextprotocol/ui': { mimeTypes: [RESOURCE_MIME_TYPE] } } },
      ...(stateless && { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    },
  );
  const transport = new StdioClientTransport(launch);
  await client.connect(transport);
  const { tools } = await client.listTools();
  const [uri] = tools.flatMap((tool) => getToolUiResourceUri(tool) ?? []);
  const [resource] = (await client.readResource({ uri })).contents;

  /** The names of the tools that the view has called, and their arguments. @type {{name: string, arguments?: any}[]} */
  const viewCalls = [];
  /** @param {'model' | 'app'} caller @param {{name: string, arguments?: Record<string, unknown>}} call */
  async function callAs(caller, call) {
    const tool = tools.find(({ name }) => name === call.name);
    const isHidden = caller === 'app' ? isToolVisibilityModelOnly : isToolVisibilityAppOnly;
    if (!tool || isHidden(tool)) throw new Error(`The ${caller} may not call ${call.name}.`);
    if (caller === 'app' && viewCalls.push(call) > 10_000) viewCalls.shift();
    return client.callTool(call);
  }

  const view = await serve((_request, response) => {
    response.writeHead(200, { 'content-type': 'text/html', 'content-security-policy': viewPolicy });
    response.end('text' in resource ? resource.text : '');
  });
  const here = (/** @type {string} */ name) => fileURLToPath(new URL(name, import.meta.url));
  const bundle = await build({ entryPoints: [here('host-page.js')], bundle: true, format: 'esm', write: false });
  const page = (await readFile(here('host.html'), 'utf8')).replace('VIEW_ORIGIN', view.origin);

  // Whoever can post here runs commands, so no other user or web page may be able to guess the address.
  const base = `/${randomUUID()}/`;
  const host = await serve(async (request, response) => {
    const send = (/** @type {number} */ status, /** @type {string} */ type, /** @type {string} */ body) =>
      response.writeHead(status, { 'content-type': type, 'referrer-policy': 'no-referrer' }).end(body);
    const path = request.url?.startsWith(base) ? request.url.slice(base.length) : undefined;
    if (path === '') return send(200, 'text/html', page);
    if (path === 'host-page.js') return send(200, 'text/javascript', bundle.outputFiles[0].text);
    if (path !== 'model' && path !== 'app') return send(404, 'text/plain', 'Not found');
    try {
      return send(200, 'application/json', JSON.stringify(await callAs(path, /** @type {any} */ (await json(request)))));
    } catch (failure) {
      return send(502, 'text/plain', String(failure));
    }
  });

  return {
    url: host.origin + base,
    serverPid: Number(transport.pid),
    viewCalls,
    callAs,
    async close() {
      host.close();
      view.close();
      await client.close();
    },
  };
}
