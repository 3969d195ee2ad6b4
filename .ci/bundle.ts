// Builds dist/: one ncc bundle whose entry points are lazy chunks, and a two-line starter for each.
// Usage: npm run bundle [-- OUTPUT_FOLDER]
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { minifySync } from '@swc/core';

const ENTRIES = ['action', 'post', 'cli', 'relay', 'plugin-host'];
const output = path.resolve(process.argv[2] ?? 'dist');
const ncc = createRequire(import.meta.url).resolve('@vercel/ncc/dist/ncc/cli.js');
const options = ['--transpile-only', '--quiet', '--no-cache', '--target', 'es2022'];

fs.rmSync(output, { recursive: true, force: true });
execFileSync(process.execPath, [ncc, 'build', 'src/index.ts', '-o', output, '--license', 'licenses.txt', ...options], {
  stdio: 'inherit',
});
// ncc's own --minify leaves lazy chunks as they are. Names stay, for readable errors and for code that inspects them.
for (const file of fs
  .readdirSync(output)
  .filter((name) => name.endsWith('.js'))
  .map((name) => path.join(output, name))) {
  const settings = { module: true, compress: false, mangle: { keep_classnames: true }, format: { asciiOnly: true } };
  fs.writeFileSync(file, minifySync(fs.readFileSync(file, 'utf8'), settings).code);
}
for (const entry of ENTRIES) {
  const starter = `#!/usr/bin/env node\nimport { start } from './index.js';\nawait start('${entry}', import.meta.dirname);\n`;
  fs.writeFileSync(path.join(output, `${entry}.js`), starter, { mode: 0o755 });
}
