import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import tseslint from 'typescript-eslint';

/**
 * A folder of `src` may import only from folders that come after it, so `engine` and all below it know nothing of
 * GitHub. `npm run lint:cycles` forbids import cycles: ESLint's rule for them skips `import type`.
 */
const LAYERS = [
  'cli',
  'demo',
  'action',
  'publish',
  'context',
  'task',
  'report',
  'github',
  'engine',
  'proposal',
  'verify',
  'project',
  'tools',
  'agent',
  'model',
  'workspace',
  'sandbox',
  'settings',
  'programs',
  'shell',
  'git',
  'journal',
  'redact',
  'text',
];

/** Each layer lists what it may import, so the entry points and a folder missing from LAYERS are out of reach too. */
const layerZones = LAYERS.map((layer, index) => ({
  target: `src/${layer}`,
  from: 'src',
  except: LAYERS.slice(index),
  message: `${layer} may import only from the layers below it: see LAYERS in eslint.config.js.`,
}));

const OCTOKIT = {
  pattern: /^(@octokit\x2f|@actions\x2fgithub|octokit$)/,
  message: 'Calls to GitHub, and their types, belong in src/github.',
};
const MODEL_SDKS = {
  pattern: /^(@anthropic-ai\x2f|openai($|\x2f))/,
  message: "A vendor's SDK, and its types, belong in its protocol's folder under src/model.",
};
const GITHUB_CLIENT = ['api', 'graphql'].map((property) => ({ property, message: OCTOKIT.message }));
const PROCESS_ENV = {
  object: 'process',
  property: 'env',
  message: 'Only the entry points in src/ read the environment.',
};
const DIRECT_IO = {
  pattern: /^(node:)?(fs|child_process)(\x2f|$)/,
  message: 'A tool works through the workspace and the launcher.',
};

/** Unlike `no-restricted-imports`, this also sees `import()`. A selector cannot hold a slash, hence \x2f above. */
const selectorFor = ({ pattern, message }) => ({ selector: `[source.value=${pattern}]`, message });

function forbidPackages(...packages) {
  const computed = {
    selector: "ImportExpression[source.type!='Literal']",
    message: 'Lint cannot check a computed import. Name the module in a plain string.',
  };
  return { 'no-restricted-syntax': ['error', ...packages.map(selectorFor), computed] };
}

export default defineConfig(
  { ignores: ['dist/', 'dist-quick/', 'coverage/', 'build/'] },
  js.configs.recommended,
  {
    // TypeScript's parser would accept any syntax, whatever `ecmaVersion` says.
    ignores: ['**/*.cjs'],
    extends: [tseslint.configs.recommended],
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    // These run in the project's own Node.js, however old. There a `catch` must name its error, used or not.
    files: ['src/**/injected/*.cjs'],
    languageOptions: {
      ecmaVersion: 2015,
      globals: { process: 'readonly', __dirname: 'readonly', __filename: 'readonly' },
    },
    rules: { 'no-empty': ['error', { allowEmptyCatch: true }], 'no-unused-vars': ['error', { caughtErrors: 'none' }] },
  },
  // Only import() can load Vitest's modules.
  { files: ['src/**/injected/vitest.cjs'], languageOptions: { ecmaVersion: 2020 } },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
    },
  },
  {
    files: ['src/*/**/*.ts'],
    plugins: { 'import-x': importX },
    settings: { 'import-x/resolver-next': [createTypeScriptImportResolver()] },
    rules: {
      'import-x/no-restricted-paths': ['error', { basePath: import.meta.dirname, zones: layerZones }],
      // The rule above does not see a type that is written as `import('…').Name`.
      '@typescript-eslint/consistent-type-imports': ['error', { fixStyle: 'inline-type-imports' }],
      ...forbidPackages(OCTOKIT, MODEL_SDKS),
      'no-restricted-properties': ['error', PROCESS_ENV],
    },
  },
  { files: ['src/*.ts'], rules: { 'no-restricted-syntax': ['error', selectorFor(OCTOKIT)] } },
  // Only the layers above src/github can hold its client.
  {
    files: LAYERS.slice(0, LAYERS.indexOf('github')).map((layer) => `src/${layer}/**/*.ts`),
    rules: { 'no-restricted-properties': ['error', PROCESS_ENV, ...GITHUB_CLIENT] },
  },
  { files: ['src/github/**'], rules: forbidPackages(MODEL_SDKS) },
  { files: ['src/model/*/**'], rules: forbidPackages(OCTOKIT) },
  { files: ['src/tools/**'], rules: forbidPackages(OCTOKIT, MODEL_SDKS, DIRECT_IO) },
);
