// Gives the loop its prompt and its tools.
import { Agent } from '../../agent/loop.js';
import { Stopped } from '../../model/budget.js';
import type { ModelClient } from '../../model/client.js';
import { textBlock } from '../../model/messages.js';
import { filesAt } from '../../project/files.js';
import { Sources } from '../../project/guidance/sources.js';
import { keepStart, oneLine } from '../../text/clip.js';
import { UserError } from '../../text/errors.js';
import { paragraphs } from '../../text/format.js';
import { approvalByComment, type Approver } from '../../tools/approvals.js';
import type { DispatchOptions } from '../../tools/dispatch.js';
import type { Registry } from '../../tools/registry.js';
import type { Checkpoint } from '../run/checkpoint.js';
import { Guidance, type GuidanceOptions } from '../prompt/guidance.js';
import type { JobKind } from '../kinds/kind.js';
import { filesNamedIn, mentionedFilesSection } from '../prompt/mentioned-files.js';
import type { PromptContext, Section } from '../prompt/prompt-context.js';
import { EXPLORER_PROMPT, explorerMessage, firstMessage, systemPrompt } from '../prompt/prompt.js';
import type { Runtime } from '../run/runtime.js';
import type { Job } from '../task.js';
import type { Workspace } from '../workspace/workspace.js';

/** What a front end gives the agent, beside the task. */
export interface AgentInput extends GuidanceOptions {
  promptContext: PromptContext;
  /** Set where there is someone to ask at once. */
  approve?: Approver;
}

interface AgentOptions {
  kind: JobKind;
  workspace: Workspace;
  registry: Registry;
  checkpoint: Checkpoint;
}

export interface AgentMaker {
  /** A new conversation about the task. `more` is told after the task's own sections. */
  agentFor(model: ModelClient, more?: Section[]): Agent;
  /** What the harness knows of the work so far. */
  progress(): Promise<string>;
}

/** A subagent has a conversation of its own and tools that only read. It spends from the run's one budget. */
function explorer(
  { workspace, registry }: AgentOptions,
  model: ModelClient,
  dispatch: DispatchOptions,
  listed: string[],
): (question: string) => Promise<string> {
  let started = 0;
  return async (question) => {
    const name = `explorer ${++started}`;
    // What it reads, the main agent has not seen, and so may not overwrite.
    const context = { ...dispatch.context, files: workspace.files.unseen() };
    const result = await new Agent(model, context.journal, {
      name,
      system: EXPLORER_PROMPT,
      toolbox: registry.materialise(workspace.directory, ['reads'], { ...dispatch, agent: name, context }),
      firstMessage: () => [textBlock(explorerMessage(question, listed))],
    }).run();
    if (result.reason === 'finished') return result.answer;
    throw result.reason === 'error'
      ? new UserError(result.detail)
      : new Stopped(result.reason, result.detail, result.modelFault);
  };
}

export async function agentMaker(
  runtime: Runtime,
  job: Job,
  { promptContext, approve, rootGuidance, mayOpenPull }: AgentInput,
  options: AgentOptions,
): Promise<AgentMaker> {
  const { journal, worktree } = runtime;
  const { task, pinnedCommit } = job;
  const { kind, workspace, registry, checkpoint } = options;
  const { files, finder, shell, permissions } = workspace;
  const mayRead = (path: string): boolean => permissions.mayRead(path);
  const [facts, present, guidance] = await Promise.all([
    workspace.facts(),
    finder.list({ path: '.' }),
    filesAt(worktree.store, pinnedCommit).then((pinned) =>
      Guidance.load(new Sources(pinned, mayRead), journal, {
        rootGuidance,
        mayOpenPull,
        moreFiles: kind.guidanceFiles,
      }),
    ),
  ]);
  if (guidance.template) checkpoint.followTemplate(guidance.template);
  // An issue's author must not be able to pull in a file that an earlier step left, just by naming it.
  const listed = present.filter((file) => mayRead(file) && !worktree.isLeftover(file));
  const names = filesNamedIn(`${task.instruction}\n${promptContext.mentions}`, listed);
  const sections = [
    mentionedFilesSection(names, files, (text) => journal.redactor.redact(text)),
    ...promptContext.sections,
  ];
  // The star stands for any file of the folder where commands run.
  const here = workspace.directory === '.' ? [] : [`${workspace.directory}/*`];
  const nearby = await guidance.applyingTo([...here, ...names, ...(kind.files ?? [])]);

  const own = kind.tools?.({ runtime, job, workspace, checkpoint });

  async function progress(): Promise<string> {
    const { files: changed, review } = (await checkpoint.save()).proposal;
    const answered = journal.summary.replies.map(({ commentId }) => commentId);
    return paragraphs(
      keepStart(`Files that you have changed: ${changed.map(({ path }) => path).join(', ') || 'none'}`, 4000),
      answered.length > 0 && `Threads that you have answered: ${answered.join(', ')}`,
      ...(review?.findings ?? []).map(({ path, quote }) => `You have reported, in ${path}: ${oneLine(quote, 160)}`),
    );
  }

  function agentFor(model: ModelClient, more: Section[] = []): Agent {
    files.forgetSeen();
    const dispatch: DispatchOptions = {
      agent: 'main',
      permissions,
      approve: approve ?? approvalByComment(journal, task.approval),
      ready: workspace.ready,
      around: checkpoint.around.bind(checkpoint),
      context: { files, finder, shell, journal, signal: model.budget.signal, threads: task.threads ?? [] },
    };
    const context = { ...dispatch.context, delegate: explorer(options, model, dispatch, listed) };
    return new Agent(model, journal, {
      name: 'main',
      system: journal.redactor.redact(systemPrompt(kind.system, guidance.prompt)),
      toolbox: registry.materialise(workspace.directory, kind.effects, { ...dispatch, context, guidance }, own),
      firstMessage: (characters) =>
        firstMessage({
          instruction: task.instruction,
          kindPrompt: kind.prompt,
          todos: journal.summary.todos,
          sections: [...sections, ...more],
          guidance: guidance.begin(nearby, characters / 3),
          images: promptContext.images,
          files: listed,
          facts,
          mayRead,
          characters,
        }),
      progress,
    });
  }
  return { agentFor, progress };
}
