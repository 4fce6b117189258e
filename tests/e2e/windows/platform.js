// All that differs between running these tests on Windows, and running them on Linux with the server under Wine.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, win32 } from 'node:path';

import { getDefaultEnvironment } from '@modelcontextprotocol/sdk/client/stdio.js';

export const underWine = process.platform !== 'win32';
const launcher = underWine ? ['wine'] : [];

/** Resolves a path as the server spells it. */
export const resolvePath = win32.resolve;

function driveC() {
  const prefix = process.env.WINEPREFIX;
  assert.ok(prefix, 'Run these tests with scripts/test-windows, which makes a Wine prefix for them.');
  return realpathSync(join(prefix, 'drive_c'));
}

/**
 * The path by which a Windows program knows a file of Node's.
 * @param {string} path An absolute path.
 */
export function windowsPath(path) {
  if (!underWine) return path;
  const drive = driveC();
  return path.startsWith(`${drive}/`) ? win32.join('C:', path.slice(drive.length)) : win32.join('Z:', path);
}

/**
 * The path by which Node can open a file of a Windows program's.
 * @param {string} path A path with a drive letter.
 */
export function nodePath(path) {
  if (!underWine) return path;
  assert.match(path, /^[CZ]:\\/i);
  return join(/^C/i.test(path) ? driveC() : '/', path.slice(2).replaceAll('\\', '/'));
}

/** Where scratch folders go, as Node spells it. */
export function scratchRoot() {
  // TEMP often has a short name, such as RUNNER~1, which the shells would report in full.
  if (!underWine) return realpathSync.native(tmpdir());
  const folder = join(driveC(), 'temp');
  mkdirSync(folder, { recursive: true });
  return folder;
}

/**
 * The few variables that an MCP client passes on, or else those that Wine needs to make its own.
 * @param {string} temp
 */
function baseEnvironment(temp) {
  if (!underWine) return { ...getDefaultEnvironment(), TEMP: temp, TMP: temp };
  const kept = Object.entries(process.env).filter(([name]) => /^(WINE.*|PATH|LC_ALL)$/.test(name));
  return { ...Object.fromEntries(kept), WINETEMP: temp, WINETMP: temp };
}

/**
 * Starts a Windows program on pipes, as an MCP client would. All paths but `program` are Windows paths.
 * @param {string} program
 * @param {string[]} args
 * @param {{ cwd: string, temp: string, env?: Record<string, string> }} options
 */
export function launch(program, args, { cwd, temp, env }) {
  const [file, ...rest] = [...launcher, program, ...args];
  return spawn(file, rest, { cwd: nodePath(cwd), env: { ...baseEnvironment(temp), ...env }, windowsHide: true });
}

/**
 * Runs Python for Windows, and returns what it has printed.
 * @param {string[]} args
 */
export function python(...args) {
  const [file, ...rest] = [...launcher, 'python', ...args];
  return execFileSync(file, rest, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'ignore'] });
}
