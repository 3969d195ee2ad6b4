import type { Selection } from './runners/runner.js';

export interface Place {
  root: string;
  /** Where checks run, from the root. */
  directory: string;
}

export interface FocusedCommand {
  command: string;
  isIsolated: boolean;
}

export function focusedCommand(_check: string, _place: Place, _selection: Selection): FocusedCommand | undefined {
  return undefined;
}

export function keepGoingCommands(_check: string, _place: Place): string[] | undefined {
  return undefined;
}
