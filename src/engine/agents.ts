// Gives the loop its prompt and its tools.
import { textBlock } from '../agent/history.js';
import { Agent } from '../agent/loop.js';
import { filesNamedIn, namedFiles } from './mentioned-files.js';
import type { PromptContext } from './prompt-context.js';
import { EXPLORER_PROMPT, explorerOpening, opening, systemPrompt } from './prompt.js';
import { Stopped } from '../model/budget.js';
import type { ModelClient } from '../model/client.js';
import type { Task } from './task.js';
import { keepStart } from '../text/clip.js';
import { paragraphs } from '../text/format.js';
import { UserError } from '../text/errors.js';
import { approvalByComment } from '../tools/approvals.js';
import type { DispatchOptions } from '../tools/dispatch.js';
import type { Registry } from '../tools/registry.js';
import type { Effect } from '../tools/tool.js';
import type { Checkpoint } from './checkpoint.js';
import type { Runtime, Workspace } from './workspace.js';

export interface Briefing {
  task: Task;
  promptContext: PromptContext;
  guidance?: string;
}

export interface Equipment {
  workspace: Workspace;
  registry: Registry;
  model: ModelClient;
  checkpoint: Checkpoint;
}

const ALL_EFFECTS: Effect[] = ['reads', 'notes', 'writes', 'runs'];
const PLANNING_EFFECTS: Effect[] = ['reads', 'notes'];

/** A subagent has a conversation of its own and tools that only read. It spends from the run's one budget. */
function delegating(
  { workspace, registry, model }: Equipment,
  options: DispatchOptions,
  listed: string[],
): (question: string) => Promise<string> {
  let started = 0;
  return async (question) => {
    const agent = `explorer ${++started}`;
    // What it reads, the main agent has not seen, and so may not overwrite.
    const context = { ...options.context, files: workspace.files.unseen() };
    const toolbox = registry.materialise(workspace.directory, ['reads'], { ...options, agent, context });
    const brief = {
      agent,
      system: EXPLORER_PROMPT,
      toolbox,
      opening: () => [textBlock(explorerOpening(question, listed))],
    };
    const ending = await new Agent(model, context.journal, brief).run();
    if (ending.reason === 'finished') return ending.answer;
    throw ending.reason === 'error' ? new UserError(ending.detail) : new Stopped(ending.reason, ending.detail);
  };
}

export async function createAgent(
  runtime: Runtime,
  equipment: Equipment,
  { task, promptContext, guidance }: Briefing,
): Promise<Agent> {
  const { journal, worktree } = runtime;
  const { workspace, registry, model, checkpoint } = equipment;
  const { files, finder, shell, permissions, facts } = workspace;
  const mayShow = (path: string): boolean => permissions.mayRead(path);
  // An issue's author must not be able to pull in a file that an earlier step left, just by naming it.
  const listed = (await finder.list({ path: '.' })).filter((file) => mayShow(file) && !worktree.isLeftover(file));
  const names = filesNamedIn(`${task.instruction}\n${promptContext.mentions}`, listed);
  const sections = [namedFiles(names, files, (text) => journal.redactor.redact(text)), ...promptContext.sections];

  const options: DispatchOptions = {
    agent: 'main',
    permissions,
    approve: runtime.approve ?? approvalByComment(journal, task.approval),
    around: checkpoint.around.bind(checkpoint),
    context: { files, finder, shell, journal, signal: model.budget.signal, threads: task.threads ?? [] },
  };
  const context = { ...options.context, delegate: delegating(equipment, options, listed) };
  return new Agent(model, journal, {
    agent: 'main',
    system: journal.redactor.redact(systemPrompt(guidance)),
    toolbox: registry.materialise(workspace.directory, task.kind === 'plan' ? PLANNING_EFFECTS : ALL_EFFECTS, {
      ...options,
      context,
    }),
    opening: (characters) =>
      opening(
        { ...task, todos: journal.summary.todos },
        { ...promptContext, sections },
        { files: listed, facts, mayShow },
        characters,
      ),
    async progress() {
      const { files: changed } = (await checkpoint.save()).proposal;
      const answered = journal.summary.replies.map(({ commentId }) => commentId);
      return paragraphs(
        keepStart(`Files that you have changed: ${changed.map(({ path }) => path).join(', ') || 'none'}`, 4000),
        answered.length > 0 && `Threads that you have answered: ${answered.join(', ')}`,
      );
    },
  });
}
