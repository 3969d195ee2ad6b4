import { posix } from 'node:path';
import { quote } from '../../../shell/grammar.js';
import { UserError } from '../../../text/errors.js';
import { updateByEditing, versionsPrinted, withVersionAfter, type Manager, type Resolution } from '../manager.js';

const SECTION_FLAGS: Record<string, string> = { 'dev-dependencies': '--dev', 'build-dependencies': '--build' };

const fetch = (at: Resolution): Promise<string> => at.run('cargo fetch');

export const cargoManager: Manager = {
  name: 'Cargo',
  toolchain: 'rust',
  packageName: /^[a-z][\w-]*$/i,
  preamble: 'export CARGO_TERM_COLOR=never',
  // It refuses a crate whose targets have no files.
  standIns: ({ paths }) => Promise.resolve(paths.filter((file) => file.endsWith('.rs')).map((file) => [file, ''])),
  newest: (at) =>
    versionsPrinted(
      at,
      'cargo update --dry-run --verbose',
      /^ *(?:Updating|Unchanged) (\S+) v.*(?:available: |-> )v([^\s,)]+)/gm,
    ),
  add: (at, manifest, packages, isDev) =>
    at.run(`cargo add${isDev ? ' --dev' : ''} ${withVersionAfter('@', packages)}`, posix.dirname(manifest)),
  update: updateByEditing(fetch),
  refresh: (at, packages) => at.run(`cargo update ${packages.map(({ name }) => `-p ${quote(name)}`).join(' ')}`),
  remove(at, { name, section, manifest }) {
    const [, target, table = ''] = /^(?:target\.(.+)\.)?([\w-]+)$/.exec(section) ?? [];
    if (!table) throw new UserError(`${name} is shared by the workspace. Remove it from the Cargo.toml files by hand.`);
    const flags = `${SECTION_FLAGS[table] ?? ''}${target ? ` --target ${quote(target)}` : ''}`;
    return at.run(`cargo remove ${flags} ${quote(name)}`, posix.dirname(manifest));
  },
  fetch,
};
