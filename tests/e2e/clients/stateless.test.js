import { test } from 'node:test';

import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';

import { approveAndDecline, checkTools, identity, inScratch, person, requireNode, useEveryTool } from './support.js';

requireNode(20);

test('@modelcontextprotocol/client uses the tools and approvals in 2026-07-28', () =>
  inScratch(['--confirm', 'destructive'], async (launch) => {
    const client = new Client(identity, {
      capabilities: { elicitation: {} },
      versionNegotiation: { mode: { pin: '2026-07-28' } },
    });
    client.setRequestHandler('elicitation/create', person);
    /** @type {import('./support.js').CallTool} */
    const callTool = (name, args) => client.callTool({ name, arguments: args });

    await client.connect(new StdioClientTransport(launch));
    try {
      checkTools((await client.listTools()).tools);
      await useEveryTool(callTool);
      await approveAndDecline(callTool);
    } finally {
      await client.close();
    }
  }));
