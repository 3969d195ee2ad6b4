// Gives the loop its prompt and its tools.
import { Agent } from '../agent/loop.js';
import { filesNamedIn, namedFiles } from '../context/head-start.js';
import type { Material } from '../context/material.js';
import { opening, systemPrompt } from '../context/prompt.js';
import type { ModelClient } from '../model/client.js';
import type { Task } from '../task/task.js';
import { BUILTIN_TOOLS } from '../tools/builtin/index.js';
import { Dispatcher } from '../tools/dispatch.js';
import type { Checkpoint } from './checkpoint.js';
import type { Site, Workbench } from './workbench.js';

export interface Briefing {
  task: Task;
  material: Material;
  guidance?: string;
}

export async function createAgent(
  { journal, worktree }: Site,
  { files, finder, shell, permissions, facts }: Workbench,
  { task, material, guidance }: Briefing,
  model: ModelClient,
  checkpoint: Checkpoint,
): Promise<Agent> {
  const mayShow = (path: string): boolean => permissions.mayRead(path);
  // An issue's author must not be able to pull in a file that an earlier step left, just by naming it.
  const listed = (await finder.list({ path: '.' })).filter((file) => mayShow(file) && !worktree.isLeftover(file));
  const names = filesNamedIn(`${task.instruction}\n${material.mentions}`, listed);
  const sections = [namedFiles(names, files, (text) => journal.redactor.redact(text)), ...material.sections];

  const context = { files, finder, shell, journal, signal: model.budget.signal, threads: task.threads ?? [] };
  const around = checkpoint.around.bind(checkpoint);
  return new Agent(model, journal, {
    agent: 'main',
    system: journal.redactor.redact(systemPrompt(guidance)),
    toolbox: new Dispatcher(BUILTIN_TOOLS, { agent: 'main', permissions, context, around }),
    opening: (characters) => opening(task, { ...material, sections }, { files: listed, facts, mayShow }, characters),
  });
}
