import { parseToml, valueAt } from '../../text/manifests.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';

const HAS_DEPENDENCIES = /^\[.*dependencies(\..*\]|\]\s*(#.*\s*)*^[\w"-])/m;

export const cargo: Ecosystem = {
  async detect(folder) {
    if (!folder.has('Cargo.toml')) return undefined;
    const [manifest, texts] = await Promise.all([
      folder.parse('Cargo.toml', parseToml),
      folder.readAll(folder.matching(/(^|\/)Cargo\.toml$/)),
    ]);
    // In a workspace whose root is a package too, plain `cargo test` tests that package alone.
    const isPartial =
      valueAt(manifest, 'package') &&
      valueAt(manifest, 'workspace.members') &&
      !valueAt(manifest, 'workspace.default-members');
    const all = isPartial ? ' --workspace' : '';
    const format = folder.find('rustfmt.toml', '.rustfmt.toml');
    const lint = folder.find('clippy.toml', '.clippy.toml');
    return {
      toolchain: 'rust',
      setup: texts.some((text) => HAS_DEPENDENCIES.test(text))
        ? [folder.install('cargo fetch', 'Cargo.toml', [], 'cargo fetch')]
        : [],
      checks: [
        folder.check('test', `cargo test${all}`, 'Cargo.toml'),
        ...(lint ? [folder.check('lint', `cargo clippy${all}`, lint)] : []),
        ...(format ? [folder.check('format', 'cargo fmt --all --check', format)] : []),
      ],
      commands: patternsFor('cargo', ['test', 'check', 'build', 'clippy', 'fmt']),
    };
  },
};
