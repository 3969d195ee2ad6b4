// Writes the files that repeat what the source defines. With --check, fails if one of them is stale.
import fs from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { stringify } from 'yaml';
import * as z from 'zod';
import {
  fileSettings,
  OUTPUTS,
  runInputs,
  SETTINGS_FILE,
  settingsSchema,
  sharedSettings,
} from '../src/settings/schema.js';
import { code, fenced, table } from '../src/text/markdown.js';
import { dependenciesTool } from '../src/tools/builtin/dependencies.js';
import { BUILTIN_TOOLS } from '../src/tools/builtin/index.js';
import { reportFlakyTest } from '../src/tools/builtin/report-flaky-test.js';
import { updatePullRequest } from '../src/tools/builtin/update-pull-request.js';
import { Registry } from '../src/tools/registry.js';
import { priceTable } from './price-table.js';

type Shape = Record<string, z.ZodType>;

function defaultOf(schema: z.ZodType): string {
  const value = schema.safeParse(undefined).data;
  return value === undefined || typeof value === 'object' ? '' : String(value);
}

function actionManifest(): string {
  const input = ([name, schema]: [string, z.ZodType]) => {
    const fallback = defaultOf(schema);
    const description = `${schema.description}${fallback && ` Default: ${fallback}`}`;
    // A default here would override the settings file, so only the token has one.
    return [name, { description, ...(name === 'github_token' && { default: '${{ github.token }}' }) }];
  };
  const manifest = {
    name: 'Patchbay',
    description: 'Turns a comment, a review or a schedule into a checked pull request.',
    branding: { icon: 'git-pull-request', color: 'purple' },
    inputs: Object.fromEntries(Object.entries({ ...runInputs, ...sharedSettings }).map(input)),
    outputs: Object.fromEntries(Object.entries(OUTPUTS).map(([name, description]) => [name, { description }])),
    runs: { using: 'node24', main: 'dist/action.js', post: 'dist/post.js' },
  };
  return `# Generated from src/settings/schema.ts by \`npm run generate\`.\n${stringify(manifest, { lineWidth: 110 })}`;
}

function settingsTable(shape: Shape): string {
  const row = ([name, schema]: [string, z.ZodType]) => [
    code(name),
    defaultOf(schema) && code(defaultOf(schema)),
    schema.description ?? '',
  ];
  return table(['Name', 'Default', 'Meaning'], Object.entries(shape).map(row));
}

function toolsTable(): string {
  const registry = new Registry();
  const unused = (): never => {
    throw new Error('Only its definition is read.');
  };
  for (const tool of [...BUILTIN_TOOLS, dependenciesTool(unused), reportFlakyTest(unused), updatePullRequest(unused)])
    registry.add({ tool, source: 'Patchbay' });
  const rows = registry.inForce('.').map(({ tool: { name, effect, description, definition } }) => {
    const { properties, required } = definition.input_schema;
    const inputs = Object.keys(properties ?? {}).map((key) => code(required?.includes(key) ? key : `${key}?`));
    return [code(name), inputs.join(', '), effect, description];
  });
  return table(['Tool', 'Input', 'Effect', 'What the model is told'], rows);
}

/** Draft 7, which editors support best. It describes what is written, before defaults and conversions. */
function editorSchema(): string {
  const schema = z.toJSONSchema(settingsSchema, { io: 'input', target: 'draft-7' });
  return JSON.stringify({ title: `Patchbay settings (${SETTINGS_FILE})`, ...schema });
}

/** Fills each `<!-- generated: NAME -->` … `<!-- /generated -->` part of a page. */
function page(file: string, parts: Record<string, string>): string {
  return fs
    .readFileSync(file, 'utf8')
    .replace(
      /(<!-- generated: (\S+) -->)[^]*?(<!-- \/generated -->)/g,
      (_, open: string, name: string, close: string) => `${open}\n\n${parts[name]}\n\n${close}`,
    );
}

const FILES: Record<string, string> = {
  'action.yml': actionManifest(),
  'docs/agent.schema.json': editorSchema(),
  'src/model/prices.json': priceTable(),
  'docs/tools.md': page('docs/tools.md', { tools: toolsTable() }),
  'README.md': page('README.md', { workflow: fenced(fs.readFileSync('examples/agent.yml', 'utf8'), 'yaml') }),
  'docs/settings.md': page('docs/settings.md', {
    inputs: settingsTable(runInputs),
    shared: settingsTable(sharedSettings),
    file: settingsTable(fileSettings),
    outputs: table(
      ['Output', 'Value'],
      Object.entries(OUTPUTS).map(([name, meaning]) => [code(name), meaning]),
    ),
  }),
};

for (const [file, text] of Object.entries(FILES)) {
  const formatted = await format(text, { ...(await resolveConfig(file)), filepath: file });
  if (!process.argv.includes('--check')) fs.writeFileSync(file, formatted);
  else if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== formatted) {
    console.error(`${file} is stale. Run: npm run generate`);
    process.exitCode = 1;
  }
}
