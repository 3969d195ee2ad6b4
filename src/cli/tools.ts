import path from 'node:path';
import { withCleanup } from '../engine/run/cleanup.js';
import { needsPinnedCopy } from '../engine/workspace/pinned-copy.js';
import { loadRegistry } from '../engine/workspace/toolset.js';
import { openWorkspace } from '../engine/workspace/workspace.js';
import type { RawInputs } from '../settings/load.js';
import { oneLine } from '../text/clip.js';
import { localJob, openProject, rootOf } from './project.js';
import { withScratchCopy } from './scratch-copy.js';
import { printJson, type Terminal } from './terminal.js';

function columns(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, index) => Math.max(...rows.map((row) => row[index]?.length ?? 0)));
  const padded = (row: string[]): string => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join('  ');
  return rows.map((row) => `  ${padded(row).trimEnd()}`).join('\n');
}

/** Lists what a run in `directory` would be offered, from the same registry that the run would use. */
export async function tools(
  terminal: Terminal,
  directory: string | undefined,
  inputs: RawInputs,
  json: boolean,
): Promise<number> {
  const fromRoot = directory && (path.relative(rootOf(terminal.cwd), path.resolve(terminal.cwd, directory)) || '.');
  const project = await openProject(terminal, { ...inputs, working_directory: fromRoot });
  // Only plugins and local servers have to be run in order to be listed.
  const runsCode = needsPinnedCopy(project.settings);
  const settings = runsCode ? project.settings : { ...project.settings, sandbox: 'none' as const, setup: ['none'] };

  const commit = project.checkout.head;
  const job = localJob({ ...project, settings }, { start: commit });
  return withScratchCopy(terminal, project, { commit, bare: !runsCode }, (runtime) =>
    withCleanup(async (defer) => {
      const workspace = await openWorkspace(runtime, job, { tree: commit }, defer);
      const listed = (await loadRegistry(runtime, job, workspace, defer))
        .inForce(workspace.directory)
        .map(({ tool, source, directory }) => {
          const { name, effect, description } = tool;
          return { name, effect, source, directory, description, offered: workspace.permissions.isOffered(name) };
        });
      const { rules } = workspace.permissions.policy;
      for (const notice of runtime.journal.summary.notices) terminal.err(notice);
      const toolRows = listed.map(({ name, effect, source, directory, description, offered }) => [
        name,
        offered ? effect : 'denied',
        directory ? `${source}, in ${directory}` : source,
        oneLine(description, 60),
      ]);
      const ruleRows = rules.map(({ effect, tool, match }) => [effect, tool, oneLine(match ?? '', 100)]);
      const text = `Tools in ${workspace.directory}\n${columns(toolRows)}\n\nRules, of which the last that matches decides\n${columns(ruleRows)}`;
      if (json) printJson(terminal, { directory: workspace.directory, tools: listed, rules });
      else terminal.out(text);
      return 0;
    }),
  );
}
