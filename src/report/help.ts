import type { Settings } from '../settings/schema.js';
import { paragraphs } from '../text/format.js';
import { code, codeList, table } from '../text/markdown.js';

const COMMANDS = [
  ['fix [more]', 'Fix the issue, or change this pull request. Any other request or question works too.'],
  ['plan [more]', 'Write a plan and change nothing. A later `fix` follows it.'],
  ['review', 'Look for defects in this pull request, and prove them with tests. Nothing is pushed.'],
  ['reproduce', 'Write a failing test for this issue, and no fix. A later `fix` starts from it.'],
  ['setup', 'Find and prove the commands that install and test this project, and propose them as settings.'],
  ['stop', 'End the job that is running here. Its work is kept.'],
  ['continue', 'Carry on with work that stopped short.'],
  ['approve ID', 'Allow one call that a rule held back.'],
  ['merge', 'Merge the base into this pull request, and resolve the conflicts.'],
  ['run NAME', 'Run a task from the settings file.'],
  ['help', 'Show this.'],
];

const OPTIONS = [
  ['`--base BRANCH`', 'Work on this branch, and aim the pull request at it.'],
  ['`--model NAME`', 'Use this model, under the same caps.'],
  ['`--draft`', 'Keep the pull request a draft until you mark it ready.'],
];

export function helpText({ trigger_phrase, trigger_label, tasks }: Settings): string {
  const rows = COMMANDS.map(([command = '', meaning = '']) => [code(`${trigger_phrase} ${command}`), meaning]);
  const names = Object.keys(tasks);
  return paragraphs(
    'Anyone with write access can begin a line of a comment with:',
    table(['Command', 'What it does'], rows),
    `Options follow the verb, as in ${code(`${trigger_phrase} fix --base release/2.x --draft keep it small`)}:`,
    table(['Option', 'What it does'], OPTIONS),
    `The label ${code(trigger_label)} starts a run on an issue. On a pull request it lets reviews and failed CI runs start one.`,
    names.length > 0 && `Tasks: ${codeList(names, 50)}.`,
    '<sub>Patchbay · Cost: $0.00</sub>',
  );
}
