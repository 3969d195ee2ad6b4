import { isTest, type Plan, type Step } from '../../project/project.js';
import { pickVariables, type Variables } from '../../sandbox/environment.js';
import type { CommandOptions } from '../../workspace/command-runner.js';
import type { StepRun } from './step-runner.js';

interface Tried {
  options: { plan: Plan; baseCommit: string };
  observations: ReadonlyMap<Step, StepRun>;
}

/** The variables and folders that the first job's tests have, so that other commands behave as those do. */
export function surroundingsOf(trial: Tried, root: string): Pick<CommandOptions, 'env' | 'path'> {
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

/** Where the tests look for downloads. An install that the manifests imply is no step of their job, and would not know. */
export function downloadFoldersOf(trial: Tried, root: string): Variables {
  return pickVariables(surroundingsOf(trial, root).env ?? {}, (name) => /^(GOPATH|GOMODCACHE|CARGO_HOME)$/.test(name));
}
