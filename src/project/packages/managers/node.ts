// npm, pnpm, and Yarn before and after version 2.
import { posix } from 'node:path';
import { parseTree } from 'jsonc-parser';
import { quote } from '../../../shell/grammar.js';
import { PNPM_STORE, RECENT_NPM } from '../../ecosystems/node-install.js';
import { quotedWords, versionsPrinted, withVersionAfter, type Manager } from '../manager.js';

const MASKED = '"scripts-that-patchbay-does-not-run"';

interface Commands {
  preamble: string;
  /** Ends every command that installs. */
  flags: string;
  add: string;
  update: string;
  refresh(names: readonly string[]): string;
  remove: string;
  install: string;
  outdated(names: readonly string[]): string;
  outdatedLine: RegExp;
}

/** Several managers run the scripts of the project's own packages, whatever they are told. */
function withoutScripts(text: string): string {
  const keys = (parseTree(text)?.children ?? []).flatMap(({ children: [key] = [] }) =>
    key?.value === 'scripts' ? key : [],
  );
  return keys.reduceRight(
    (rest, { offset, length }) => rest.slice(0, offset) + MASKED + rest.slice(offset + length),
    text,
  );
}

function nodeManager(name: string, commands: Commands): Manager {
  const { preamble, flags } = commands;
  return {
    name,
    toolchain: 'node',
    packageName: /^(@[a-z\d][\w.-]*\/)?[a-z\d][\w.-]*$/i,
    preamble: `export npm_config_ignore_scripts=true npm_config_audit=false npm_config_fund=false; ${preamble}`,
    mask: withoutScripts,
    unmask: (text) => text.replaceAll(MASKED, '"scripts"'),
    newest: (at, names) => versionsPrinted(at, commands.outdated(names), commands.outdatedLine),
    add: (at, manifest, packages, isDev) =>
      at.run(
        `${commands.add} ${flags}${isDev ? ' -D' : ''} ${withVersionAfter('@', packages)}`,
        posix.dirname(manifest),
      ),
    async update(at, packages, versionOf) {
      for (const manifest of new Set(packages.map((one) => one.manifest))) {
        // Together, since one may need the other's new version as its peer.
        const own = packages.filter((one) => one.manifest === manifest);
        const exact = own.every(({ range }) => /^\d+\.\d+\.\d/.test(range)) ? ' -E' : '';
        const wanted = own.map((one) => ({ name: one.name, version: versionOf(one) }));
        await at.run(`${commands.update} ${flags}${exact} ${withVersionAfter('@', wanted)}`, posix.dirname(manifest));
      }
    },
    refresh: (at, packages) => at.run(`${commands.refresh(packages.map((one) => one.name))} ${flags}`),
    remove: (at, one) => at.run(`${commands.remove} ${flags} ${quote(one.name)}`, posix.dirname(one.manifest)),
    fetch: (at) => at.run(`${commands.install} ${flags}`),
  };
}

export const NODE_MANAGERS = {
  npm: nodeManager('npm', {
    preamble: `PATH=~/.local/npm-11/bin:$PATH; ${RECENT_NPM}`,
    flags: '--ignore-scripts --allow-git=root',
    add: 'npm install',
    update: 'npm install',
    refresh: (names) => `npm update ${quotedWords(names)}`,
    remove: 'npm uninstall',
    install: 'npm install',
    // It passes over development packages that are not installed.
    outdated: () => 'npm install --ignore-scripts --allow-git=root >/dev/null && npm outdated --parseable',
    outdatedLine: /^[^:\n]*:[^:\n]+:[^:\n]+:(@?[^@:\n]+)@(\d[^:\n]*)/gm,
  }),
  pnpm: nodeManager('pnpm', {
    preamble: `export npm_config_store_dir=~/${PNPM_STORE} pnpm_config_store_dir=~/${PNPM_STORE}`,
    flags: '--config.ignore-scripts=true',
    add: 'pnpm add --ignore-workspace-root-check',
    update: 'pnpm update',
    refresh: (names) => `pnpm update --recursive --no-save ${quotedWords(names)}`,
    remove: 'pnpm remove',
    install: 'pnpm install --no-frozen-lockfile',
    outdated: () => 'pnpm outdated --recursive --format json',
    outdatedLine: /^ {2}"(.+)": \{[^}]*?"latest": "(.+)"/gm,
  }),
  yarn: nodeManager('Yarn', {
    preamble: ':',
    flags: '--ignore-scripts --non-interactive',
    add: 'yarn add -W',
    update: 'yarn upgrade',
    refresh: (names) => `yarn upgrade ${quotedWords(names)}`,
    remove: 'yarn remove -W',
    install: 'yarn install',
    outdated: () => 'yarn outdated --json',
    outdatedLine: /\["([^"]+)","[^"]*","[^"]*","(\d[^"]*)"/g,
  }),
  berry: nodeManager('Yarn', {
    preamble: 'export YARN_ENABLE_IMMUTABLE_INSTALLS=false',
    flags: '--mode=skip-build',
    add: 'yarn add',
    update: 'yarn up',
    refresh: (names) => `yarn up --recursive ${quotedWords(names.length > 0 ? names : ['*', '@*/*'])}`,
    remove: 'yarn remove',
    install: 'yarn install',
    outdated: (names) => `yarn npm info --json --fields name,version ${quotedWords(names)}`,
    outdatedLine: /"name":"([^"]+)","version":"([^"]+)"/g,
  }),
};
