import { entriesOf, parseJson, valueAt } from '../../text/manifests.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';
import { reportingScripts, scriptsIn } from './node.js';

export const deno: Ecosystem = {
  yieldsToMake: true,
  async detect(folder) {
    const file = folder.find('deno.json', 'deno.jsonc');
    // Beside a package.json, the file is usually there only to publish the package.
    if (!file || (folder.has('package.json') && !folder.has('deno.lock'))) return undefined;
    const manifest = await folder.parse(file, parseJson);
    const tasks = scriptsIn(valueAt(manifest, 'tasks'));
    const hasTests = folder.matching(/(^|[/._])test\.[cm]?[jt]sx?$/).length > 0;
    const test = tasks.test && !tasks.test.includes('--watch') ? 'deno task test' : hasTests && 'deno test --allow-all';
    const reports = reportingScripts(tasks);
    const needsInstall = folder.has('deno.lock') || entriesOf(valueAt(manifest, 'imports')).length > 0;
    const lock = folder.has('deno.lock') ? '--frozen' : '--no-lock';
    // Tests may import by address, which only running through them finds.
    const install = `deno install ${lock}${hasTests ? ` && deno test --no-run --no-check ${lock}` : ''}`;
    return {
      toolchain: 'deno',
      setup: needsInstall ? [folder.install(install, file)] : [],
      checks: [
        ...(test ? [folder.check('test', test, file)] : []),
        ...reports.map(([role, name]) => folder.check(role, `deno task ${name}`, file)),
      ],
      commands: patternsFor('deno', ['test', 'check', 'lint', 'fmt', 'task test']),
    };
  },
};
