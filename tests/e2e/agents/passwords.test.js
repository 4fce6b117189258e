// askUser in each real client, with a script for the dialog.

import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { claudeCode, codex, gemini } from './agents.js';
import { Scratch } from './scratch.js';

for (const agent of [claudeCode, codex, gemini]) {
  test(`${agent.name}'s model has the person answer a password prompt`, async (t) => {
    const scratch = await Scratch.bare(t, agent);
    const dialog = join(scratch.root, 'bin', 'dialog');
    writeFileSync(dialog, '#!/bin/sh\necho made-up-pw-7\n', { mode: 0o755 });
    await scratch.setup('--', '--askpass', dialog);
    await scratch.converse(async (model) => {
      const command = 'read -rsp "Password: " p; echo; echo "length ${#p}, $p."';
      assert.match(await model.call('execute_shell_command', { command }), /askUser/);
      assert.match(await model.call('send_input_to_shell', { shellId: 'shell-1', askUser: true }), /length 12, \[redacted typed input\]/);
    });
  });
}
