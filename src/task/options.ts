// `--base`, `--model` and `--draft`. Each is judged before anything is spent.
import { branchTip } from '../github/repository.js';
import { unknownBranch, unknownModel } from '../report/requests.js';
import type { Settings } from '../settings/schema.js';
import { refName } from '../settings/values.js';
import { declineWithComment, type Declined, type Pinned, type RequestContext } from './assignment.js';
import { findCommand, type AgentCommand, type RequestOptions } from './command.js';
import { lastWork } from './follow-up.js';

/** Work that is taken up again keeps the options that it was asked with. */
export function optionsOf({ reports, settings }: RequestContext, command: AgentCommand | undefined): RequestOptions {
  const resumes = command?.verb === 'continue' || command?.verb === 'approve';
  const earlier = resumes ? findCommand(lastWork(reports)?.instruction, settings.trigger_phrase)?.options : undefined;
  return { ...earlier, ...command?.options };
}

/** A price belongs to the model that it was written for. */
function withModel(settings: Settings, model: string): Settings {
  if (model === settings.model) return settings;
  return {
    ...settings,
    model,
    model_price: model === settings.fallback_model ? settings.fallback_model_price : undefined,
  };
}

/** The settings that the work is done under. Only the model can differ, so the caps stay as they are. */
export async function settingsWith(settings: Settings, { model }: RequestOptions): Promise<Settings | Declined> {
  if (model === undefined) return settings;
  const { CATALOG, isPriced } = await import('../model/catalog.js');
  const chosen = withModel(settings, model);
  return model && (chosen.model_price ?? isPriced(model))
    ? chosen
    : declineWithComment('answered', unknownModel(model, [...CATALOG.keys()]));
}

/** The branch that `--base` names, and its tip. */
export async function askedBase({ github }: RequestContext, branch: string): Promise<Pinned | Declined> {
  const commit = refName.safeParse(branch).success && (await branchTip(github, branch));
  return commit ? { branch, commit } : declineWithComment('answered', unknownBranch(branch));
}
