// Makes the example workflow hear of a repository's CI, wherever that runs.
import { valueAt } from '../../text/manifests.js';
import type { RepositoryFiles } from '../project.js';
import { Documents, workflowFiles } from './documents.js';
import { triggerOf } from './triggers.js';
import { AGENT_SETUP, OTHER_CI } from './workflows.js';

export interface CiTriggers {
  /** As GitHub shows them. */
  workflows: string[];
  isElsewhereToo: boolean;
  /** Those of `repair_branches`. */
  branches: readonly string[];
}

export const NO_CI: CiTriggers = { workflows: [], isElsewhereToo: false, branches: [] };

/** Every workflow that a pull request or a push starts, since CI has finished only when the last one has. */
export async function ciTriggersOf(
  files: RepositoryFiles,
  base: string,
  branches: readonly string[],
): Promise<CiTriggers> {
  const documents = new Documents(files);
  const nameOf = async (file: string): Promise<string[]> => {
    const workflow = await documents.load(file);
    const name = valueAt(workflow, 'name');
    return triggerOf(workflow, base) ? [typeof name === 'string' ? name : file] : [];
  };
  const names = await Promise.all(
    workflowFiles(files)
      .filter((file) => !AGENT_SETUP.test(file))
      .map((file) => nameOf(file).catch(() => [])),
  );
  return {
    workflows: [...new Set(names.flat())],
    isElsewhereToo: files.paths.some((file) => OTHER_CI.test(file)),
    branches,
  };
}

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export function withCiTriggers(example: string, { workflows, isElsewhereToo, branches }: CiTriggers): string {
  const list = `fromJSON(${literal(JSON.stringify(branches))})`;
  // GitHub reads these names as patterns.
  const names = workflows.map((name) => literal(name.replace(/[\\*?+![\]]/g, '\\$&').replace(/\s/g, ' ')));
  const run = `  workflow_run:\n    workflows: [${names.join(', ')}]\n    types: [completed]\n`;
  const elsewhere = '  check_suite:\n    types: [completed]\n  status:\n';
  const text = example
    .replace(
      /^ {2}workflow_run:\n(?: {4}.*\n)+/m,
      (own) => (names.length > 0 ? run : isElsewhereToo ? '' : own) + (isElsewhereToo ? elsewhere : ''),
    )
    .replace("fromJSON('[]')", () => list);
  if (!isElsewhereToo) return text;
  const conditions = [
    "startsWith(github.event.check_suite.head_branch, 'agent/')",
    `contains(${list}, github.event.check_suite.head_branch)`,
    "github.event.state != 'pending' && contains(toJSON(github.event.branches.*.name), '\"agent/')",
    ...branches.map(
      (branch) => `github.event.state != 'pending' && contains(github.event.branches.*.name, ${literal(branch)})`,
    ),
  ];
  return text
    .replace(/^ {4}if: >-\n/m, (line) => line + conditions.map((condition) => `      ${condition} ||\n`).join(''))
    .replace(
      'workflow_run.head_branch }}',
      'workflow_run.head_branch ||\n        github.event.check_suite.head_branch || github.event.sha }}',
    )
    .replace('workflow_run.conclusion ||', '$& github.event.check_suite.conclusion || github.event.state ||');
}
