import type { Install } from '../project.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';
import type { Folder } from './folder.js';

/** The machine's folder of gems is read-only. The setting is kept in the home folder, where `bundle exec` finds it. */
const install = (folder: Folder, command: string): Install =>
  folder.install(`bundle config set --global path ~/.local/share/bundle && ${command}`, 'Gemfile', ['vendor/bundle']);

export const ruby: Ecosystem = {
  yieldsToMake: true,
  async detect(folder) {
    if (!folder.has('Gemfile') || folder.matching(/\.(rb|gemspec)$/).length === 0) return undefined;
    const gems = (await folder.readAll(['Gemfile', ...folder.matching(/^[^/]+\.gemspec$/)])).join('\n');
    const hasTests = folder.matching(/^test\/.*\.rb$/).length > 0;
    const test =
      (folder.matching(/^spec\/.*_spec\.rb$/).length > 0 && 'bundle exec rspec') ||
      (hasTests && folder.has('bin/rails') && 'bundle exec rails test') ||
      (hasTests && folder.has('Rakefile') && 'bundle exec rake test');
    const lints = folder.has('.rubocop.yml') && gems.includes('rubocop');
    return {
      toolchain: 'ruby',
      setup: [install(folder, 'bundle install')],
      checks: [
        ...(test ? [folder.check('test', test, 'Gemfile')] : []),
        ...(lints ? [folder.check('lint', 'bundle exec rubocop', '.rubocop.yml')] : []),
      ],
      commands: patternsFor('bundle exec', ['rspec', 'rake test', 'rails test', 'rubocop']),
    };
  },
};
