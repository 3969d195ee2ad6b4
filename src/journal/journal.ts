import type { Redactor } from '../redact/redactor.js';
import type { RunEvent } from './events.js';

export type Listener = (event: RunEvent) => void;

/** The one stream of a run's events. Listeners see them only after redaction. */
export class Journal {
  readonly #listeners: Listener[] = [];

  constructor(readonly redactor: Redactor) {}

  subscribe(listener: Listener): void {
    this.#listeners.push(listener);
  }

  emit(event: RunEvent): void {
    const redacted = { ...this.redactor.redactData(event), type: event.type } as RunEvent;
    for (const listener of this.#listeners) listener(redacted);
  }
}
