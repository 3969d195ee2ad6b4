import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** A folder of `src` may import only from folders that come after it. */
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
  'git',
  'journal',
  'redact',
  'text',
];

const layerRules = LAYERS.map((layer, index) => ({
  files: [`src/${layer}/**`],
  rules: {
    'no-restricted-imports': [
      'error',
      {
        patterns: [
          ...LAYERS.slice(0, index).map((above) => ({
            regex: `^(\\.\\./)+${above}/`,
            message: `${layer} is below ${above}: see LAYERS in eslint.config.js.`,
          })),
          ...(layer === 'tools'
            ? [{ regex: '^node:(fs|child_process)', message: 'A tool works through the workspace and the launcher.' }]
            : []),
        ],
      },
    ],
  },
}));

export default defineConfig(
  { ignores: ['dist/', 'dist-quick/', 'coverage/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] } },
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
    rules: {
      'no-restricted-properties': [
        'error',
        { object: 'process', property: 'env', message: 'Only the entry points in src/ read the environment.' },
      ],
    },
  },
  layerRules,
);
