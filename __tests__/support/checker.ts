// The real checker over made-up runs. A tree is only a name, and `run` says how a command ends on it.
import type { CheckJob } from '../../src/project/project.js';
import { plainStep } from '../../src/project/steps.js';
import { NO_FILES } from '../../src/shell/expand.js';
import { NO_EVIDENCE, type CheckRun, type Evidence } from '../../src/verify/evidence.js';
import { Checker, type Examination } from '../../src/verify/run/checker.js';
import { OfflineJobs, type OfflineJobsOptions, type RunStep } from '../../src/verify/run/offline-jobs.js';
import { NO_EDITS } from './evidence.js';

type Run = (tree: string, command: string) => CheckRun;

class MadeUpRuns extends OfflineJobs {
  constructor(
    job: CheckJob,
    private readonly run: Run,
  ) {
    super({
      plan: { setUp: [], jobs: [job], leftOut: [] },
      root: '/nowhere',
      directory: '.',
    } as unknown as OfflineJobsOptions);
  }

  override inJob<Result>(_: CheckJob, tree: string, __: unknown, use: (run: RunStep) => Promise<Result>) {
    return use((step, _purpose, text = step.command) =>
      Promise.resolve({
        run: { ...this.run(tree, text), command: text },
        script: { text, shell: 'bash', directory: '.', env: {} },
        passedOn: { outcome: 'success', outputs: {}, env: {}, path: [] },
      }),
    );
  }
}

/** The change is the tree `head`, and the base is `base`. */
export function examine(commands: string[], run: Run, more: Partial<Examination> = {}): Promise<Evidence> {
  const source = 'the manifests';
  const steps = commands.map((command) => plainStep({ command, source }, 'manifest', NO_FILES, '.'));
  return new Checker(new MadeUpRuns({ source, steps }, run)).examine({
    ...{ tree: 'head', base: 'base', withOldTests: 'head', changed: more.edits?.files ?? [] },
    ...{ change: NO_EVIDENCE.change, edits: NO_EDITS, ...more },
  });
}
