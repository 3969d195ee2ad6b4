import type { Rows } from '../program.js';

export const DOTNET: Rows = {
  dotnet: {
    comesWith: '.NET',
    isOffered: true,
    takes: 'subcommand',
    // `dotnet publish` only writes a folder.
    test: 'test',
    format: 'format',
    build: 'build, pack, publish',
    installs: 'restore',
    installsTools: 'tool, workload',
    publishes: 'nuget push',
    verbs: 'run, test, build, format, clean, list, fsi',
    networkVerbs: 'restore, add, remove, tool restore',
  },
};
