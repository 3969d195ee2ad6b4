// Runs the commands that stand behind findings, each from a clean state.
import type { Inspector } from '../../proposal/inspect.js';
import { withSuggestion } from '../../proposal/quote.js';
import type { ReviewFinding, StoredTest } from '../../proposal/review.js';
import { filesForCommand, onlyTests, patchOfTests } from '../../proposal/scratch-tests.js';
import { commandSource, parseCommandLine } from '../../shell/grammar.js';
import { protectedPaths } from '../../settings/protected-paths.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { bash } from '../../tools/builtin/bash.js';
import { replacesBash } from '../../tools/policy.js';
import { Refusal } from '../../tools/tool.js';
import type { CheckRun } from '../../verify/evidence.js';
import { isFixedIn, judgeProof, passesIn } from '../../verify/verdict/finding-proof.js';
import { hasPassed } from '../../verify/verdict/runs.js';
import { isReadOnlyCommand } from '../../workspace/read-only-commands.js';
import type { OpenRun } from '../kinds/kind.js';

const MAX_OUTPUT = 3000;

const WHY_NOT = {
  passed: 'The proof passes, so it shows no defect.',
  timed_out: 'The proof timed out. Make the test itself fail, with a limit of its own.',
  not_run: 'The proof did not get as far as a test that failed: something is missing, or does not build or load.',
  unsteady: 'The proof did not fail in the same way twice.',
};
const CLEAN_STATE =
  'It runs on the commit under review with only your new files and test edits, and without your other edits or builds.';

export function inspectorOf({ runtime, job }: Pick<OpenRun, 'runtime' | 'job'>): Inspector {
  const { worktree, journal } = runtime;
  return { store: worktree.store, redactor: journal.redactor, isProtected: protectedPaths(job.settings) };
}

/** What to run for a proof. Throws unless the rules allow it, and its exit code is that of a program under test. */
export function scriptFor({ workspace, job }: OpenRun, command: string): string {
  const { checkCommands: checks, shell, permissions, directory } = workspace;
  if (checks.includes(command)) return command;
  // The rules for a tool that has taken the name of `bash` say nothing of a real shell.
  if (replacesBash({ ...job.settings, working_directory: directory }))
    throw new Refusal(`Here only a check can be a proof: ${checks.join(', ')}.`);
  const commands = shell.commandsIn(command);
  const denied = commands.find((subject) => permissions.decideOn(bash.name, subject) !== 'allow');
  if (denied) throw new Refusal(`${denied.text} is not allowed as a proof. ${permissions.adviceOn(bash.name, denied)}`);

  const pipelines = parseCommandLine(command);
  const isChain = pipelines.every((one, index) => one.commands.length === 1 && (index === 0 || one.after === '&&'));
  if (!isChain || commands.some(({ text }) => isReadOnlyCommand(text)) || commands.at(-1)?.text.startsWith('cd '))
    throw new UserError('A proof runs the code. Join commands only with &&, and leave out those that only read.');
  return pipelines.flatMap((pipeline) => pipeline.commands.map(commandSource)).join(' && ');
}

export function runOn({ workspace }: OpenRun, tree: string, script: string, purpose: string): Promise<CheckRun> {
  return workspace.checks.runs.inCleanState(tree, (run) => run(script, purpose));
}

export interface Proven {
  proof: NonNullable<ReviewFinding['proof']>;
  /** Nothing if the proof passes with the finding's suggestion, and otherwise its output. */
  failureWith(finding: ReviewFinding): Promise<string | undefined>;
}

/** Throws, in words for the model, unless the command runs and fails on the commit under review. */
export async function prove(run: OpenRun, command: string): Promise<Proven> {
  const { workspace, runtime, job } = run;
  const { worktree } = runtime;
  const { store, baseline } = worktree;
  const inspector = inspectorOf(run);
  const script = scriptFor(run, command);
  await workspace.installed();
  const uninstalled = await workspace.checks.dependencies.notInstalled(baseline);
  if (uninstalled.length > 0)
    throw new UserError(`What ${uninstalled.join(', ')} names is not installed, so no failure can be believed.`);
  const tree = await filesForCommand(store, baseline, await worktree.snapshot(), command);
  const patch = await patchOfTests(inspector, baseline, tree);

  const [head, again] = await workspace.checks.runs.inCleanState(tree, async (once) => {
    const first = await once(script, 'Proof');
    return [first, hasPassed(first) || first.timedOut ? first : await once(script, 'Proof, once more')];
  });
  const onBase = async (): Promise<CheckRun> => {
    const withTests = await onlyTests(store, await worktree.asLaidOut(job.task.mergeBase ?? job.task.start), tree);
    const added = (await store.differences(baseline, tree)).filter(({ before }) => !before);
    return runOn(run, await store.treeWith(withTests, added), script, 'Proof on the base');
  };
  const result = judgeProof(head, again, again === head || job.task.kind === 'hunt' ? head : await onBase());
  const output = cutOutput(head.output.trim(), MAX_OUTPUT);
  if (result.kind !== 'failed') throw new UserError(`${WHY_NOT[result.kind]} ${CLEAN_STATE}\n${output}`);

  return {
    proof: {
      command,
      patch,
      tests: result.tests,
      output,
      onBase: job.task.kind === 'hunt' ? undefined : result.onBase,
    },
    async failureWith(finding) {
      const suggested = await withSuggestion(inspector, tree, finding);
      const fixed = await runOn(run, suggested.tree, script, 'Proof with the suggestion');
      return isFixedIn(fixed, head, result.tests) ? undefined : cutOutput(fixed.output.trim(), MAX_OUTPUT);
    },
  };
}

/** For a command that an earlier run stored. Today's rules decide whether it runs. */
export function allowedScript(run: OpenRun, command: string): string | undefined {
  try {
    return scriptFor(run, command);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    run.runtime.journal.emit({ type: 'notice', text: `An earlier run's command is no longer allowed: ${command}` });
    return undefined;
  }
}

/** Whether a proof from an earlier run passes on `tree`, which holds its test. */
export async function storedProofPasses(run: OpenRun, tree: string, { command, tests }: StoredTest): Promise<boolean> {
  const script = allowedScript(run, command);
  return script !== undefined && passesIn(await runOn(run, tree, script, "An earlier finding's proof"), tests);
}
