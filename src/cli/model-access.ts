import { profileOf } from '../model/catalog.js';
import type { MessagesApi } from '../model/client.js';
import { connect } from '../model/providers.js';
import { fetchFor } from '../engine/proxy-fetch.js';
import { redactorFor } from '../engine/secrets.js';
import { loadRunInputs, type RawInputs } from '../settings/load.js';
import type { Settings } from '../settings/schema.js';
import { UserError } from '../text/errors.js';
import type { Terminal } from './terminal.js';

export type Connect = () => Promise<MessagesApi>;

/** Makes no request, so a missing key or price shows before any work is done. */
export async function modelAccess({ env }: Terminal, inputs: RawInputs, settings: Settings): Promise<Connect> {
  const { provider } = loadRunInputs(inputs);
  const apiKey = env.ANTHROPIC_API_KEY ?? '';
  if (provider === 'anthropic' && !apiKey) {
    throw new UserError('ANTHROPIC_API_KEY is not set. Export your key, or try `patchbay demo`.');
  }
  profileOf(settings.model, settings.model_price);
  const api = await connect({ provider, apiKey, env, fetch: await fetchFor(env), redactor: redactorFor({}, env) });
  return () => Promise.resolve(api);
}
