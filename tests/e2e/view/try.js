// Usage: node try.js SERVER [OPTIONS]

import { startHost } from './host.js';

const [command, ...args] = process.argv.slice(2);
const host = await startHost({ command, args, env: /** @type {Record<string, string>} */ (process.env) });
console.log(`Open ${host.url}\nWhoever has that address can run commands as you. Ctrl-C ends the server and its shells.`);
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => host.close());
