// npm run bench [-- --compare] [--rounds N] [--only job|skip|sandbox|reset|checks|compiled|growth]
// Installs what is asked for, then measures in a network namespace that has only loopback.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import type { Installed } from './claude-code.js';

const { values } = parseArgs({
  options: {
    compare: { type: 'boolean', default: false },
    rounds: { type: 'string', default: '7' },
    only: { type: 'string' },
    // For the second start, inside the namespace.
    inside: { type: 'string' },
  },
});

const INSTALLS = 3;
const LOOPBACK_ONLY = 'mount -t sysfs sysfs /sys && echo 0x9 > /sys/class/net/lo/flags && exec "$@"';

/** Each install starts from an empty cache, as on a new runner. */
function installClaudeCode(scratch: string): Installed {
  const prefix = path.join(scratch, 'claude-code');
  const installMs = Array.from({ length: INSTALLS }, () => {
    fs.rmSync(prefix, { recursive: true, force: true });
    const options = ['--prefix', prefix, '--cache', path.join(prefix, 'cache'), '--no-audit', '--no-fund'];
    const started = performance.now();
    execFileSync('npm', ['install', ...options, '@anthropic-ai/claude-code'], { stdio: 'ignore' });
    return performance.now() - started;
  });
  return { prefix, installMs };
}

if (values.inside) {
  const { measure } = await import('./tables.js');
  await measure(Number(values.rounds), values.only, JSON.parse(values.inside) as Installed | null);
  process.exit(0);
}
if (process.platform !== 'linux' || process.getuid?.() !== 0) {
  console.error('The benchmark makes a network namespace, which requires Linux and root. Run it with sudo.');
  process.exit(1);
}
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'patchbay-bench-'));
try {
  const installed = JSON.stringify(values.compare ? installClaudeCode(scratch) : null);
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1), '--inside', installed];
  const env = { PATH: process.env.PATH, TMPDIR: scratch, PATCHBAY_DIST: process.env.PATCHBAY_DIST };
  const args = ['--net', '--mount', 'sh', '-c', LOOPBACK_ONLY, 'bench', ...again];
  process.exitCode = spawnSync('unshare', args, { env, stdio: 'inherit' }).status ?? 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
