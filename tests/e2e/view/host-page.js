// The half of the test host that runs in the browser. The official AppBridge talks to each view.

import { AppBridge, PostMessageTransport } from '@modelcontextprotocol/ext-apps/app-bridge';

/** @param {string} selector */
const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {AppBridge[]} */
const bridges = [];
/** @type {'light' | 'dark'} */
let theme = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';

/** @param {'model' | 'app'} caller @param {object} call */
async function callAs(caller, call) {
  const response = await fetch(caller, { method: 'POST', body: JSON.stringify(call) });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @param {any} result Of show_terminal. */
async function mount(result) {
  const frame = document.createElement('iframe');
  frame.title = 'Terminal';
  frame.sandbox.add('allow-scripts', 'allow-same-origin');
  find('#views').append(frame);
  const bridge = new AppBridge(null, { name: 'test-host', version: '1' }, { serverTools: {} }, {
    hostContext: { theme, displayMode: 'inline', availableDisplayModes: ['inline', 'fullscreen'], containerDimensions: { maxHeight: 600 } },
  });
  bridge.oncalltool = ({ name, arguments: args }) => callAs('app', { name, arguments: args });
  bridge.onrequestdisplaymode = async ({ mode }) => {
    frame.className = mode;
    return { mode };
  };
  bridge.addEventListener('sizechange', ({ height }) => (frame.style.height = `${height}px`));
  bridge.addEventListener('initialized', async () => {
    await bridge.sendToolInput({ arguments: {} });
    await bridge.sendToolResult(result);
  });
  const view = /** @type {Window} */ (frame.contentWindow);
  await bridge.connect(new PostMessageTransport(view, view));
  frame.src = String(document.documentElement.dataset.view);
  bridges.push(bridge);
}

/** @param {import('@modelcontextprotocol/ext-apps').McpUiHostContext} changes */
function changeContext(changes) {
  theme = changes.theme ?? theme;
  document.documentElement.style.colorScheme = theme;
  for (const bridge of bridges) void bridge.sendHostContextChange(changes);
}

const show = async () => mount(await callAs('model', { name: 'show_terminal' }));

find('#show').addEventListener('click', show);
find('#theme').addEventListener('click', () => changeContext({ theme: theme === 'dark' ? 'light' : 'dark' }));
find('form').addEventListener('submit', async (event) => {
  event.preventDefault();
  const field = /** @type {HTMLInputElement} */ (find('input'));
  const call = { name: 'execute_shell_command', arguments: { command: field.value } };
  field.value = '';
  find('#result').textContent = await callAs('model', call).then(({ content }) => `The agent is told:\n${content[0].text}`, String);
});
// For the tests.
Object.assign(globalThis, { testHost: { mount, changeContext, bridges } });

changeContext({});
await show();
