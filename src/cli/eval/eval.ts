// How well would the agent have done on this repository's own past?
import type { RawInputs } from '../../settings/load.js';
import { count, dollars, duration, shortSha } from '../../text/format.js';
import { messageOf, UserError } from '../../text/errors.js';
import { modelAccess } from '../model-access.js';
import { pastCommits } from './past-commits.js';
import { openProject } from '../project.js';
import { printJson, type Terminal } from '../terminal.js';
import { Attempts, type Attempt } from './attempt.js';

export interface EvalOptions {
  commits: number;
  search: number;
  budget: number;
  json: boolean;
}

function describe(attempt: Attempt | string): string {
  if (typeof attempt === 'string') return `skipped: ${attempt}`;
  const { resolved, used_fallback, stop_reason, cost_usd, seconds, subject } = attempt;
  const stopped = stop_reason === 'finished' ? '' : ` (${stop_reason})`;
  return `${resolved ? 'resolved' : 'not resolved'}${used_fallback ? ' by the fallback model' : ''}${stopped}, ${dollars(cost_usd)}, ${duration(seconds * 1000)}: ${subject}`;
}

export async function evaluate(terminal: Terminal, options: EvalOptions, inputs: RawInputs): Promise<number> {
  const project = await openProject(terminal, inputs);
  const { model, fallback_model } = project.settings;
  const trying = new Attempts(terminal, project, await modelAccess(terminal, inputs, project.settings), options.budget);
  const trials: Attempt[] = [];
  let ending = '';
  try {
    for await (const commit of pastCommits(project, options.search)) {
      const attempt = await trying.try(commit);
      terminal.err(`${shortSha(commit.sha)}  ${describe(attempt)}`);
      if (typeof attempt !== 'string' && trials.push(attempt) >= options.commits) break;
    }
  } catch (error) {
    // What has been paid for is still worth reporting.
    ending = messageOf(error);
  }
  if (trials.length === 0) {
    throw new UserError(
      ending
        ? `${ending} Cost: ${dollars(trying.spentUsd)}.`
        : `None of the newest ${options.search} commits changes source and tests so that the checks go from failing ` +
            'to passing. Raise --search, or try `patchbay doctor`.',
    );
  }

  const resolved = trials.filter((attempt) => attempt.resolved).length;
  const seconds = trials.reduce((sum, attempt) => sum + attempt.seconds, 0);
  const rate = `${resolved} of ${count(trials.length, 'commit')} (${Math.round((100 * resolved) / trials.length)}%)`;
  const handedOver = count(trials.filter((attempt) => attempt.used_fallback).length, 'commit');
  const models = fallback_model ? `${model} and, on ${handedOver}, ${fallback_model}` : model;
  const facts = {
    model,
    fallback_model,
    attempted: trials.length,
    resolved,
    cost_usd: trying.spentUsd,
    seconds,
    detail: ending,
    trials,
  };
  if (options.json) printJson(terminal, facts);
  else
    terminal.out(
      `Resolved ${rate} with ${models}, for ${dollars(trying.spentUsd)} in ${duration(seconds * 1000)}. ${ending}`.trim(),
    );
  return 0;
}
