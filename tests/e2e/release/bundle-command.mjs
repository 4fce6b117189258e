// Usage: node bundle-command.mjs FOLDER WORKSPACE
// Prints the command with which a client starts the bundle unpacked in FOLDER. A NUL ends each word.
import { readFileSync } from 'node:fs';
import { getMcpConfigForManifest } from '../../../packaging/node_modules/@anthropic-ai/mcpb/dist/index.js';

const [folder, workspace] = process.argv.slice(2);
const { command, args } = await getMcpConfigForManifest({
  manifest: JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8')),
  extensionPath: folder,
  systemDirs: {},
  userConfig: { workspace },
  pathSeparator: '/',
});
process.stdout.write([command, ...args, ''].join('\0'));
