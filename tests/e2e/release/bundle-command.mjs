// Usage: node bundle-command.mjs FOLDER [PLATFORM]
// Prints the command with which a client starts the bundle unpacked in FOLDER, with its default settings. A NUL ends each word.
// PLATFORM is Node's name for the client's system, such as win32.
import { readFileSync } from 'node:fs';
import { getMcpConfigForManifest } from '../../../packaging/node_modules/@anthropic-ai/mcpb/dist/index.js';

const [folder, platform = process.platform] = process.argv.slice(2);
Object.defineProperty(process, 'platform', { value: platform });
const manifest = JSON.parse(readFileSync(`${folder}/manifest.json`, 'utf8'));
const { command, args } = await getMcpConfigForManifest({
  manifest,
  extensionPath: folder,
  // Claude Desktop expands no ${HOME} in a default.
  systemDirs: {},
  userConfig: Object.fromEntries(Object.entries(manifest.user_config).map(([name, field]) => [name, field.default])),
  pathSeparator: '/',
});
process.stdout.write([command, ...args, ''].join('\0'));
