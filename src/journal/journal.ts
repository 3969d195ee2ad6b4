import type { Redactor } from '../redact/redactor.js';
import type { RunEvent } from './events.js';
import { NO_NOTES, withEvent, type Notes } from './notes.js';

export type Listener = (event: RunEvent) => void;

/** The one stream of a run's events. Listeners see them only after redaction. */
export class Journal {
  /** What the events so far add up to. */
  notes: Notes = NO_NOTES;
  readonly #listeners: Listener[] = [];

  constructor(readonly redactor: Redactor) {}

  subscribe(listener: Listener): void {
    this.#listeners.push(listener);
  }

  emit(event: RunEvent): void {
    const redacted = { ...this.redactor.redactData(event), type: event.type } as RunEvent;
    this.notes = withEvent(this.notes, redacted);
    for (const listener of this.#listeners) listener(redacted);
  }
}
