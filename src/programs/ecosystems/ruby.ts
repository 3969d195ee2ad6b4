import { operandsOf } from '../../shell/words.js';
import type { Rows } from '../program.js';

export const RUBY: Rows = {
  ruby: { comesWith: 'Ruby', isOffered: true },
  rake: { takes: 'tasks', isOffered: true },
  bundle: {
    comesWith: 'Ruby',
    isOffered: true,
    installs: (words) => /^(install|update|add)$/.test(operandsOf(words, /^(-j|--(jobs|retry|path))$/)[0] ?? 'install'),
    housekeeping: 'config, list, show, info, env',
    verbs: 'list, show, info, check',
    networkVerbs: 'install, add, remove, update, lock',
  },
  gem: {
    comesWith: 'Ruby',
    isOffered: true,
    build: 'build',
    installsTools: 'install, update',
    publishes: 'push',
    housekeeping: 'list, env',
    verbs: 'list, which, contents, env',
    networkVerbs: 'install',
  },
  rspec: { test: true },
  rails: { test: 'test*, spec*' },
  'rubocop, standardrb, brakeman': { lint: true },
  'srb, steep': { types: true },
};
