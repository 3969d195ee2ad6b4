// What the release bundle and the quick bundle have in common.
const ENTRIES = ['action', 'post', 'cli', 'relay', 'plugin-host'];

/**
 * The toolkit packages load all of undici at start, for clients that Patchbay never asks them for.
 * Our own proxy support gets the real one as `undici/index.js`, and only behind a proxy.
 */
export const NO_UNDICI = 'export class ProxyAgent {}\nexport const { fetch } = globalThis;\n';

/** The name and text of each entry point's file. */
export const STARTERS = ENTRIES.map((entry): [string, string] => [
  `${entry}.js`,
  `#!/usr/bin/env node\nimport { start } from './index.js';\nawait start('${entry}', import.meta.dirname);\n`,
]);
