// Judges proposed commands by running them as a later run would, with nothing that the model's commands left.
import { isManifest } from '../../project/dependencies.js';
import { filesAt, ScriptReader } from '../../project/files.js';
import type { Project } from '../../project/project.js';
import { uncoveredChecks } from '../../project/uncovered.js';
import { settingsTextAt, type AcceptedSetup } from '../../proposal/setup.js';
import { loadSettings } from '../../settings/load.js';
import { withSettings, type WrittenSettings } from '../../settings/rewrite.js';
import { UserError } from '../../text/errors.js';
import type { SetupInput } from '../../tools/builtin/propose-setup.js';
import { isDocument, testFilesAmong } from '../../verify/change/file-kinds.js';
import type { CheckRun } from '../../verify/evidence.js';
import { namedFailures } from '../../verify/verdict/runs.js';
import { objectionToVerify, testsThatNoticed, type Objection } from '../../verify/verdict/setup-proof.js';
import { Checks } from '../checks/checks.js';
import { projectOf } from '../checks/commands.js';
import type { OpenRun } from '../kinds/kind.js';

export type Judgement = { kind: 'accepted'; accepted: AcceptedSetup } | ({ kind: 'refused' } & Objection);

/** No language can load this. */
const BROKEN = ')]} Patchbay broke this file on purpose, to see whether a test notices. {[(\n';
/** Breaking one of these stops the runner, whatever it would have tested. */
const CONFIGURES =
  /\.(json|ya?ml|toml|ini|cfg|lock|mk|cmake|gradle(\.kts)?|bazel|bzl)$|[./](config|conf)\.[cm]?[jt]s$|(^|\/)(\.[^/]+|(GNU)?[Mm]akefile|Rakefile|[Jj]ustfile|CMakeLists\.txt|BUILD|noxfile\.py|run[_-]?tests?(\.\w+)?)$/;
const MAX_NAMED_FAILURES = 20;

const sum = (runs: CheckRun[], amountOf: (run: CheckRun) => number | undefined): number =>
  runs.reduce((total, run) => total + (amountOf(run) ?? 0), 0);

/** The tree with the file broken. */
async function breakFile({ runtime: { worktree }, job }: OpenRun, file: string): Promise<string> {
  const { store, baseline } = worktree;
  const [files, before] = await Promise.all([filesAt(store, job.baseCommit), store.entryAt(baseline, file)]);
  if (!before || files.isLink(file))
    throw new UserError(`source_file: the repository has no plain file ${file}. Name one, from its root.`);
  if (testFilesAmong(files.paths)(file) || isManifest(file) || isDocument(file) || CONFIGURES.test(file))
    throw new UserError(`source_file: ${file} is a test, a document or a setting. Name code that the tests are about.`);
  const [oid = ''] = await store.writeBlobs([Buffer.from(BROKEN)]);
  return store.treeWith(baseline, [{ path: file, after: { mode: before.mode, oid } }]);
}

/** A trial of its own, so that it shares not even a cache with the first, or with another proposal's. */
async function checksFor(
  { runtime, job, workspace }: OpenRun,
  text: string,
): Promise<{ checks: Checks; project: Project }> {
  const { worktree, env } = runtime;
  const { directory } = workspace;
  // As they are read back from the file, where a bare `cd` carries over to later commands.
  const { install, verify, test_reports } = loadSettings(text);
  const proposed = { ...job, settings: { ...job.settings, install, verify, test_reports } };
  const project = await projectOf(worktree.store, proposed, { directory, env });
  const { withCleanState } = workspace.checks.runs.options;
  const options = { project, directory, withCleanState, tree: job.baseCommit, setup: [], hasTrial: true };
  return { project, checks: await Checks.open(runtime, proposed, { ...options, keepsCopies: true }) };
}

async function runVerify({ runs }: Checks, tree: string, purpose: string): Promise<CheckRun[]> {
  const [job] = runs.options.plan.jobs;
  const results = job ? [...(await runs.whole(job, tree, purpose)).values()] : [];
  return results.flatMap((result) => (typeof result === 'string' ? [] : result.run));
}

async function uncoveredBy(run: OpenRun, { plan }: Project): Promise<AcceptedSetup['uncovered']> {
  const { project, directory } = run.workspace;
  const commands = plan.jobs.flatMap(({ steps }) => steps).map(({ command }) => command);
  const reader = new ScriptReader(await filesAt(run.runtime.worktree.store, run.job.baseCommit));
  return reader.run((files) => uncoveredChecks(project.plan, commands, directory, files));
}

/** Throws if the proposal cannot even be tried. */
export async function replay(run: OpenRun, { source_file: file, ...lists }: SetupInput): Promise<Judgement> {
  const { worktree, journal } = run.runtime;
  const settings: WrittenSettings = { ...lists, test_reports: lists.test_reports ?? run.job.settings.test_reports };
  if (journal.redactor.find(Object.values(settings).flat().join('\n')).length > 0)
    throw new UserError('A command holds what looks like a secret, which may not go into the settings.');
  const brokenTree = await breakFile(run, file);
  const text = withSettings(await settingsTextAt(worktree.store, run.job.baseCommit), settings);
  const { checks, project } = await checksFor(run, text);

  await checks.setUp();
  const installs = project.plan.setUp.flatMap((step) => checks.trial?.observations.get(step)?.run ?? []);
  const failed = installs.filter(({ exitCode }) => exitCode !== 0);
  if (failed.length > 0) {
    const advice = 'It starts from the committed files, with nothing that your own commands left.';
    return { kind: 'refused', reason: 'a command of install failed', advice, runs: failed };
  }

  const whole = await runVerify(checks, worktree.baseline, 'Check');
  const objection = objectionToVerify(whole);
  if (objection) return { kind: 'refused', ...objection };

  const broken = await runVerify(checks, brokenTree, 'Check with a broken file');
  const noticed = testsThatNoticed(whole, broken);
  if (noticed.failed + noticed.notRun === 0) {
    const advice =
      'They do not load it, or they load a copy that install made. Build in verify, install the project as a link, or name another file.';
    return { kind: 'refused', reason: `the tests still passed with ${file} broken`, advice, runs: broken };
  }

  const failures = whole.flatMap(namedFailures).map(({ name, file: where }) => ({ name, file: where }));
  const accepted: AcceptedSetup = {
    settings,
    installMs: sum(installs, ({ ms }) => ms),
    verifyMs: sum(whole, ({ ms }) => ms),
    passed: sum(whole, ({ counts }) => counts?.passed),
    skipped: sum(whole, ({ counts }) => counts?.skipped),
    oldFailures: { count: failures.length, tests: failures.slice(0, MAX_NAMED_FAILURES) },
    broken: { file, ...noticed },
    uncovered: await uncoveredBy(run, project),
  };
  return { kind: 'accepted', accepted };
}
