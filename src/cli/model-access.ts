import { profilesOf } from '../engine/conversation/models.js';
import { fetchFor } from '../engine/run/proxy-fetch.js';
import { connect } from '../model/connect.js';
import type { Connect } from '../model/protocol.js';
import { Redactor } from '../redact/redactor.js';
import { loadRunInputs, type RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import type { Terminal } from './terminal.js';

/** Makes no request, so a missing key or price shows before any work is done. */
export async function modelAccess({ env }: Terminal, inputs: RawInputs, settings: Settings): Promise<Connect> {
  const { provider } = loadRunInputs(inputs);
  const keys = { anthropic_api_key: env.ANTHROPIC_API_KEY ?? '', openai_api_key: env.OPENAI_API_KEY ?? '' };
  const missing =
    (provider === 'anthropic' && !keys.anthropic_api_key && 'ANTHROPIC_API_KEY') ||
    (provider === 'openai' && !keys.openai_api_key && !env.OPENAI_BASE_URL && 'OPENAI_API_KEY');
  if (missing) throw new UserError(`${missing} is not set. Export your key, or try \`patchbay demo\`.`);
  profilesOf(settings);
  const access = { provider, keys, env, fetch: await fetchFor(env) };
  // This client only validates the provider's variables. Each run makes its own, which tells that run's redactor.
  await connect({ ...access, redactor: new Redactor() });
  return (redactor) => connect({ ...access, redactor });
}
