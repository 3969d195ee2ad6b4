import { Stopped } from '../../model/budget.js';

/** The runner sends SIGINT, then SIGTERM, and kills ten seconds after the first: time enough to publish. */
export function cancellation(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => controller.abort(new Stopped('cancelled', 'It was cancelled.')));
  }
  return controller.signal;
}
