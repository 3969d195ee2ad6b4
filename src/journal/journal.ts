import type { Redactor } from '../redact/redactor.js';
import type { RunEvent } from './events.js';
import { EMPTY_SUMMARY, withEvent, type RunSummary } from './summary.js';

export type Listener = (event: RunEvent) => void;

/** The one stream of a run's events. Listeners see them only after redaction. */
export class Journal {
  /** What the events so far add up to. */
  summary: RunSummary = EMPTY_SUMMARY;
  readonly #listeners: Listener[] = [];

  constructor(readonly redactor: Redactor) {}

  subscribe(listener: Listener): void {
    this.#listeners.push(listener);
  }

  emit(event: RunEvent): void {
    const redacted = { ...this.redactor.redactData(event), type: event.type } as RunEvent;
    this.summary = withEvent(this.summary, redacted);
    for (const listener of this.#listeners) listener(redacted);
  }
}
