// Short ways to write the model's side of a run.
import { type Failure, type Responder, type Turn, use } from '../../src/demo/model/script.js';

type More = Record<string, unknown>;

export const readFile = (path: string, more?: More): Turn => use('read_file', { path, ...more });
export const writeFile = (path: string, content: string): Turn => use('write_file', { path, content });
export const deleteFile = (path: string): Turn => use('delete_file', { path });
export const moveFile = (from: string, to: string): Turn => use('move_file', { from, to });
export const search = (pattern: string, more?: More): Turn => use('search', { pattern, ...more });
export const bash = (command: string, more?: More): Turn => use('bash', { command, ...more });
export const editFile = (path: string, from: string, to: string, more?: More): Turn =>
  use('edit_file', { path, old_string: from, new_string: to, ...more });

/** Several calls in one reply. */
export function atOnce(...turns: Turn[]): Turn {
  return { calls: turns.flatMap((turn) => turn.calls ?? []) };
}

/** Does something while the action waits for the model, then replies with `turn`. */
export function meanwhile(act: () => unknown, turn: Turn): Responder {
  return async () => {
    await act();
    return turn;
  };
}

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

export function apiError(status: number, message: string, more?: Partial<Failure>): Failure {
  return { status, type: ERROR_TYPES[status] ?? 'api_error', message, ...more };
}
