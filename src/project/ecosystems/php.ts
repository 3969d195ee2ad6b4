import { entriesOf, parseJson, valueAt } from '../../text/manifests.js';
import { patternsFor, type Ecosystem } from './ecosystem.js';

const OUTPUT_PATHS = ['vendor/autoload.php'];
const WITHOUT_SCRIPTS = 'composer install --no-interaction --no-scripts --no-plugins';

export const php: Ecosystem = {
  yieldsToMake: true,
  async detect(folder) {
    if (!folder.has('composer.json')) return undefined;
    const manifest = await folder.parse('composer.json', parseJson);
    const packages = entriesOf(valueAt(manifest, 'require-dev')).map(([name]) => name);
    const test =
      (packages.includes('pestphp/pest') && 'vendor/bin/pest') ||
      (folder.has('phpunit.xml', 'phpunit.xml.dist', 'phpunit.dist.xml') && 'vendor/bin/phpunit') ||
      (valueAt(manifest, 'scripts.test') !== undefined && 'composer test');
    const types =
      packages.some((name) => /phpstan|larastan/.test(name)) &&
      folder.find('phpstan.neon', 'phpstan.neon.dist', 'phpstan.dist.neon');
    // Even with no packages, the install writes the class loader.
    const install = folder.has('composer.lock')
      ? folder.install('composer install --no-interaction', 'composer.lock', OUTPUT_PATHS, WITHOUT_SCRIPTS)
      : folder.install('composer install --no-interaction && rm -f composer.lock', 'composer.json', OUTPUT_PATHS);
    return {
      toolchain: 'php',
      setup: [install],
      checks: [
        ...(test ? [folder.check('test', test, 'composer.json')] : []),
        ...(types ? [folder.check('types', 'vendor/bin/phpstan analyse', types)] : []),
      ],
      commands: [
        'vendor/bin/phpunit *',
        'vendor/bin/pest *',
        'vendor/bin/phpstan *',
        ...patternsFor('composer', ['test']),
      ],
    };
  },
};
