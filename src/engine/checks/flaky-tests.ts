// Runs the command of a flaky test many times, without the change and with it.
import { changedFiles } from '../../git/changed-files.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { reportFlakyTest } from '../../tools/builtin/report-flaky-test.js';
import type { Tool } from '../../tools/tool.js';
import { filesWithWorkarounds } from '../../verify/change/workarounds.js';
import type { CheckRun, Evidence, FlakyEvidence } from '../../verify/evidence.js';
import { doubtAbout, MIN_RUNS, runsNeeded } from '../../verify/verdict/flaky.js';
import { byId, hasPassed, namedFailures } from '../../verify/verdict/runs.js';
import { baseTreeOf } from './examine.js';
import type { OpenRun } from '../kinds/kind.js';
import { allowedScript, runOn, scriptFor } from './finding-proofs.js';

const MAX_COMMANDS = 3;
/** If none of the first runs fails. */
const MAX_RUNS_BEFORE = 40;
/** For all commands together, on each side. */
const LIMIT_MS = 5 * 60_000;

interface Repeated {
  counts: FlakyEvidence['before'];
  /** By id. */
  failed: Map<string, string>;
}

export class FlakyTests {
  /** The base does not change, so each command is repeated there once. */
  readonly #commands = new Map<string, Repeated | undefined>();
  #lastFailure = '';

  /** It begins with the commands of earlier runs, where today's rules allow them. */
  tool(run: OpenRun): Tool {
    for (const command of run.job.task.flakyCommands?.slice(0, MAX_COMMANDS) ?? [])
      if (allowedScript(run, command)) this.#commands.set(command, undefined);
    return reportFlakyTest((command) => {
      scriptFor(run, command);
      if (this.#commands.size >= MAX_COMMANDS && !this.#commands.has(command))
        throw new UserError(`At most ${MAX_COMMANDS} commands are repeated.`);
      this.#commands.set(command, this.#commands.get(command));
    });
  }

  async measure(run: OpenRun, tree: string): Promise<FlakyEvidence[] | undefined> {
    const { worktree, journal } = run.runtime;
    if (this.#commands.size === 0) return undefined;
    journal.emit({ type: 'phase', text: 'Repeating the flaky test.' });
    const base = await baseTreeOf(worktree, run.job.task);
    const workarounds = filesWithWorkarounds(await changedFiles(worktree.store, base, tree));
    const all: FlakyEvidence[] = [];
    for (const command of this.#commands.keys()) {
      const before = await this.#onBase(run, command);
      let unrun: string[] = [];
      const after = await this.#repeat(run, tree, command, (one, { runs, failures }) => {
        const results = byId(one);
        const isUnrun = (id: string): boolean => failures === 0 && results.get(id)?.status !== 'passed';
        unrun = [...before.failed].flatMap(([id, name]) => (isUnrun(id) ? name : []));
        if (failures > 0) this.#lastFailure = cutOutput(one.output.trim(), 3000);
        return failures === 0 && unrun.length === 0 && runs < runsNeeded(before.counts);
      });
      all.push({ command, before: before.counts, after, unrun, workarounds });
    }
    return all;
  }

  /** With no change there is no verdict, but the rate is worth knowing. */
  async measureUnchanged(run: OpenRun): Promise<void> {
    for (const command of this.#commands.keys()) {
      if (run.job.task.flakyCommands?.includes(command)) continue;
      const { runs, failures } = (await this.#onBase(run, command)).counts;
      const seen = failures > 0 ? `${failures} of ${runs} runs failed` : `it never failed here, in ${runs} runs`;
      run.runtime.journal.emit({ type: 'notice', text: `${command} was repeated with no change: ${seen}.` });
    }
  }

  /** What the model may be able to put right, by topic. */
  remarks({ flaky = [] }: Evidence): [topic: string, text: string][] {
    return flaky.flatMap((one): [string, string][] => {
      const doubt = doubtAbout(one);
      if (doubt === 'fails')
        return [
          [
            'flaky',
            `$ ${one.command}\nIt still failed, in run ${one.after.runs} with your change:\n${this.#lastFailure}`,
          ],
        ];
      return doubt === 'unrun' || doubt === 'workaround'
        ? [
            [
              'workaround',
              'Your change seems to add a retry, a sleep or a skip, which hides a flaky failure. Fix its cause, or say why this is right.',
            ],
          ]
        : [];
    });
  }

  async #onBase(run: OpenRun, command: string): Promise<Repeated> {
    const known = this.#commands.get(command);
    if (known) return known;
    const failed = new Map<string, string>();
    const counts = await this.#repeat(
      run,
      await baseTreeOf(run.runtime.worktree, run.job.task),
      command,
      (one, { runs, failures }) => {
        for (const { id, name, status, isWholeFile } of namedFailures(one))
          if (status === 'failed' && !isWholeFile) failed.set(id, name);
        return runs < (failures > 0 ? MIN_RUNS : MAX_RUNS_BEFORE);
      },
    );
    this.#commands.set(command, { counts, failed });
    return { counts, failed };
  }

  async #repeat(
    run: OpenRun,
    tree: string,
    command: string,
    goesOn: (one: CheckRun, counts: Repeated['counts']) => boolean,
  ): Promise<Repeated['counts']> {
    const script = scriptFor(run, command);
    const limitMs = Math.min(LIMIT_MS, run.job.settings.verify_timeout_minutes * 60_000) / this.#commands.size;
    const end = performance.now() + limitMs;
    const counts = { runs: 0, failures: 0 };
    for (;;) {
      const one = await runOn(run, tree, script, `Repeated run ${++counts.runs}`);
      if (!hasPassed(one)) counts.failures++;
      if (!goesOn(one, counts) || performance.now() > end) return counts;
    }
  }
}
