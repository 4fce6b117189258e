import assert from 'node:assert/strict';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ElicitRequestSchema, ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

import { approveAndDecline, checkTools, identity, inScratch, person, structured, useEveryTool } from './support.js';

test('@modelcontextprotocol/sdk uses the tools, roots, approvals and resources', () =>
  inScratch(['--confirm', 'destructive'], async (launch) => {
    const root = join(launch.cwd, 'my 100% project');
    mkdirSync(root);
    const client = new Client(identity, { capabilities: { roots: {}, elicitation: {} } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(root).href }] }));
    client.setRequestHandler(ElicitRequestSchema, person);
    /** @type {import('./support.js').CallTool} */
    const callTool = (name, args) => client.callTool({ name, arguments: args });

    await client.connect(new StdioClientTransport(launch));
    try {
      checkTools((await client.listTools()).tools);
      await useEveryTool(callTool);
      await approveAndDecline(callTool);
      assert.equal(structured(await callTool('get_workspace_context')).cwd, root);
      const uri = 'shell://shell-1/commands/1/output';
      assert.deepEqual((await client.readResource({ uri })).contents, [{ uri, mimeType: 'text/plain', text: '42\n' }]);
    } finally {
      await client.close();
    }
  }));
