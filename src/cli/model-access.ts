import { fetchFor } from '../engine/proxy-fetch.js';
import { profileOf } from '../model/catalog.js';
import type { Connect } from '../model/client.js';
import { connect } from '../model/providers.js';
import { Redactor } from '../redact/redactor.js';
import { loadRunInputs, type RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import type { Terminal } from './terminal.js';

/** Makes no request, so a missing key or price shows before any work is done. */
export async function modelAccess({ env }: Terminal, inputs: RawInputs, settings: Settings): Promise<Connect> {
  const { provider } = loadRunInputs(inputs);
  const apiKey = env.ANTHROPIC_API_KEY ?? '';
  if (provider === 'anthropic' && !apiKey) {
    throw new UserError('ANTHROPIC_API_KEY is not set. Export your key, or try `patchbay demo`.');
  }
  profileOf(settings.model, settings.model_price);
  const access = { provider, apiKey, env, fetch: await fetchFor(env) };
  // This client only validates the provider's variables. Each run makes its own, which tells that run's redactor.
  await connect({ ...access, redactor: new Redactor() });
  return (redactor) => connect({ ...access, redactor });
}
