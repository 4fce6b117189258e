// How to run each real client against the mock model: with a made-up key, no telemetry and no first-run questions.

import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { anthropic, google, openai } from './apis.js';

/**
 * @typedef {object} Agent
 * @property {string} name As `setup` knows it.
 * @property {string} program
 * @property {string} executable
 * @property {import('./apis.js').Api} api
 * @property {string} file Where it keeps its servers, under HOME.
 * @property {(url: string, work: string) => string} settings That file before `setup`.
 * @property {(url: string) => Record<string, string>} environment
 * @property {string[]} headless The arguments to answer one prompt and exit.
 * @property {string[]} [interactive] The arguments to start with a prompt on a terminal.
 * @property {(model: import('./model.js').Conversation) => Promise<unknown>} [awaitServer] On a terminal.
 */

const packages = fileURLToPath(new URL('node_modules', import.meta.url));
export const integrations = fileURLToPath(new URL('../../../integrations', import.meta.url));
const key = 'made-up-key';
export const prompt = 'Run the command.';

/** @type {Agent} */
export const claudeCode = {
  name: 'claude-code',
  program: 'claude',
  // The main package's install script, which is not run, only copies this file.
  executable: join(packages, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
  api: anthropic,
  file: '.claude.json',
  settings: (_url, work) =>
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [key], rejected: [] },
      projects: { [work]: { hasTrustDialogAccepted: true } },
    }),
  environment: (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    ANTHROPIC_MODEL: 'claude-opus-5-6',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
  }),
  headless: ['--print', prompt, '--permission-mode', 'default', '--allowedTools', 'mcp__shell-registry'],
  interactive: [prompt, '--permission-mode', 'default', '--allowedTools', 'mcp__shell-registry'],
  // A prompt on the command line is sent before the servers have connected, and this tool waits for them.
  awaitServer: (model) => model.call('ToolSearch', { query: 'select:mcp__shell-registry__execute_shell_command' }),
};

// Codex would ask its own question about the tool, and would not wait for the server before its first request.
const codexOptions = ['default_tools_approval_mode="approve"', 'required=true'].flatMap((setting) => [
  '--config',
  `mcp_servers.shell-registry.${setting}`,
]);

/** Without the network, Codex's sandbox also refuses Unix sockets. */
export const codexNetwork = ['--config', 'sandbox_workspace_write.network_access=true'];

/** @type {Agent} */
export const codex = {
  name: 'codex',
  program: 'codex',
  executable: join(packages, '.bin/codex'),
  api: openai,
  file: '.codex/config.toml',
  settings: (url, work) => `model = "gpt-6.3-astra"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false

[model_providers.mock]
name = "Mock"
base_url = "${url}"
env_key = "MOCK_KEY"

[projects.${JSON.stringify(work)}]
trust_level = "trusted"
`,
  environment: () => ({ MOCK_KEY: key }),
  headless: ['exec', '--skip-git-repo-check', ...codexOptions, prompt],
  interactive: [...codexOptions, prompt],
};

/** @type {Agent} */
export const gemini = {
  name: 'gemini',
  program: 'gemini',
  executable: join(packages, '.bin/gemini'),
  api: google,
  file: '.gemini/settings.json',
  settings: () =>
    JSON.stringify({
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      security: { auth: { selectedType: 'gemini-api-key' }, folderTrust: { enabled: false } },
    }),
  environment: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: key }),
  headless: ['--model', 'gemini-3.1-pro-preview', '--approval-mode', 'yolo', '--prompt', prompt],
};
