import type { Rows } from '../program.js';

export const ELIXIR: Rows = {
  elixir: { comesWith: 'Elixir', isOffered: true },
  elixirc: { isOffered: true },
  mix: {
    comesWith: 'Elixir',
    isOffered: true,
    takes: 'subcommand',
    test: 'test, coveralls*',
    lint: 'credo',
    types: 'dialyzer',
    format: 'format',
    build: 'compile',
    installs: 'deps.get, deps.compile',
    installsTools: 'local.*, archive.install',
    publishes: 'hex.publish',
    verbs: 'run, eval, test, compile, format, credo, dialyzer, xref, deps, deps.tree, help',
    networkVerbs: 'deps.get, deps.update',
  },
};
