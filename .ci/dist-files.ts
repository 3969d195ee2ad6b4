// What the release bundle and the quick bundle have in common.
const ENTRIES = ['action', 'post', 'cli', 'relay', 'plugin-host'];

/**
 * The toolkit packages load all of undici at start, for clients that Patchbay never asks them for.
 * Our own proxy support gets the real one as `undici/index.js`, and only behind a proxy.
 */
export const NO_UNDICI = 'exports.ProxyAgent = class {};\nexports.fetch = globalThis.fetch;\n';

/** The name and text of each file that starts the bundle, and of the one that tells Node how to load it. */
export function starters(type: 'commonjs' | 'module'): [string, string][] {
  const [index, folder] =
    type === 'module'
      ? ["(await import('./index.js'))", 'import.meta.dirname']
      : ["require('./index.js')", '__dirname'];
  return [
    ...ENTRIES.map((entry): [string, string] => [
      `${entry}.js`,
      `#!/usr/bin/env node\n${index}.start('${entry}', ${folder});\n`,
    ]),
    ['package.json', `{ "type": "${type}" }\n`],
  ];
}
