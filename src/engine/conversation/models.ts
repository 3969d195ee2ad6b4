// Which models a run may use, and what each can take.
import { profileOf, type ModelProfile } from '../../model/catalog.js';
import type { Protocol } from '../../model/protocol.js';
import type { Settings } from '../../settings/schema.js';

interface Profiles {
  first: ModelProfile;
  fallback?: ModelProfile;
}

/** Throws if a price is not known, so that it shows before any work is done. */
export function profilesOf({ model, model_price, fallback_model, fallback_model_price }: Settings): Profiles {
  const first = profileOf(model, model_price);
  if (!fallback_model || fallback_model === model) return { first };
  return { first, fallback: profileOf(fallback_model, fallback_model_price, 'fallback_model') };
}

/** The maintainer knows a model's window best, then its server, then the catalog. */
export async function withLimits(
  profile: ModelProfile,
  protocol: Protocol,
  contextTokens: number | undefined,
  signal: AbortSignal,
): Promise<ModelProfile> {
  const served = (await protocol.withLimits?.(profile, signal)) ?? profile;
  return { ...served, contextTokens: contextTokens ?? served.contextTokens };
}
