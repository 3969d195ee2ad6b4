// Parts of a request and a reply that are the same in both of OpenAI's protocols.
import { sha256 } from '../../text/digest.js';
import type { Image, Prompt, Reply, ResultBlock } from '../messages.js';

/** Any of these may be missing or null. */
export type Usage = Partial<Record<'input' | 'cacheRead' | 'cacheWrite' | 'output' | 'total', number | null>>;

export const dataUrl = ({ mediaType, base64 }: Image): string => `data:${mediaType};base64,${base64}`;

/** Neither protocol has a flag for an error. */
export const resultText = ({ text, isError }: ResultBlock): string => (isError ? `Error: ${text}` : text);

/** Sends the requests of one conversation to the machine that holds its cache. Nothing for a prompt that is sent once. */
export function cacheKey({ cache, system, turns: [first] }: Prompt): string | undefined {
  const task = first?.role === 'user' ? first.content.filter(({ type }) => type === 'text') : [];
  return cache && sha256(JSON.stringify([system, task])).slice(0, 32);
}

/** The input count includes the cached tokens. Gemini counts reasoning only in the total, and bills it as output. */
export function meterOf(usage: Usage): Pick<Reply, 'tokens' | 'isMetered'> {
  const count = (kind: keyof Usage): number => Math.max(0, Number(usage[kind]) || 0);
  const [prompt, cacheRead, cacheWrite] = [count('input'), count('cacheRead'), count('cacheWrite')];
  const output = Math.max(count('output'), count('total') - prompt);
  const input = Math.max(0, prompt - cacheRead - cacheWrite);
  return { tokens: { input, cacheRead, cacheWrite, output }, isMetered: prompt > 0 && output > 0 };
}
