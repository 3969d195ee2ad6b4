import type { Rows } from '../program.js';

export const PHP: Rows = {
  php: { comesWith: 'PHP', isOffered: true },
  composer: {
    comesWith: 'Composer',
    isOffered: true,
    takes: 'subcommand',
    lint: 'validate',
    installs: 'install, i, update, require',
    installsTools: 'global, self-update',
    housekeeping: 'config, show',
    verbs: 'run, run-script, exec, test, lint, check, show, why, validate, dump-autoload',
    networkVerbs: 'install, require, remove, update',
  },
  'phpunit, pest, paratest': { test: true },
  artisan: { test: 'test' },
  'phpstan, psalm, phpcs': { lint: true },
  'php-cs-fixer, pint': { format: true },
};
