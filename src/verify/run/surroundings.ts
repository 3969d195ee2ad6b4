import { isTest } from '../../project/project.js';
import { pickVariables } from '../../sandbox/environment.js';
import type { CommandOptions } from '../../workspace/command-runner.js';
import type { Trial } from './trial.js';

/** The variables and folders that the first job's tests have, so that other commands behave as those do. */
export function surroundingsOf(trial: Trial, root: string): Pick<CommandOptions, 'env' | 'path'> {
  const { plan, baseCommit } = trial.options;
  const passed = plan.setUp.flatMap((step) => trial.observations.get(step)?.passedOn ?? []);
  const env = Object.fromEntries(passed.flatMap((each) => Object.entries(each.env)));
  const script = plan.jobs[0]?.steps.find(isTest)?.resolve({ root, baseCommit, env, resultOf: () => undefined });
  const all = { ...env, ...(script && 'env' in script && script.env) };
  return {
    env: pickVariables(all, (name) => !/^(GITHUB_|RUNNER_|PATH$)/.test(name)),
    path: passed.flatMap((each) => each.path).toReversed(),
  };
}
