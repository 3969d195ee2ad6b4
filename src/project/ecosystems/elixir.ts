import { patternsFor, type Ecosystem } from './ecosystem.js';

const INSTALL = 'mix local.hex --force --if-missing && mix local.rebar --force --if-missing && mix deps.get';

export const elixir: Ecosystem = {
  yieldsToMake: true,
  async detect(folder) {
    if (!folder.has('mix.exs')) return undefined;
    const hasDependencies = folder.has('mix.lock') || /^[^#\n]*\{:\w+,/m.test(await folder.read('mix.exs'));
    return {
      toolchain: 'elixir',
      setup: hasDependencies ? [folder.install(INSTALL, 'mix.exs', ['deps'])] : [],
      checks: [
        folder.check('test', 'mix test', 'mix.exs'),
        ...(folder.has('.formatter.exs')
          ? [folder.check('format', 'mix format --check-formatted', '.formatter.exs')]
          : []),
      ],
      commands: patternsFor('mix', ['test', 'compile', 'format']),
    };
  },
};
