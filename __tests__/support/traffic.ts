// Every request to the stand-in GitHub is recorded here, and may be made to fail.
import type { Interceptor } from '../../src/demo/github/server.js';
import { json, type Reply } from '../../src/demo/http.js';

export interface SeenRequest {
  /** Such as `POST ~/pulls`, `POST /api/graphql` or `POST git:/git-receive-pack`. */
  route: string;
  writes: boolean;
  /** Empty for git. */
  body: string;
  /** Its place among all of the scenario's requests, from 0. */
  index: number;
}

export interface Fault {
  /** An exact route, a pattern for one, or a test of the request. */
  on: string | RegExp | ((request: SeenRequest) => boolean);
  /** Whether the request is lost, or takes effect and its answer is lost. `before`, unless given. */
  when?: 'before' | 'after';
  /** A 502, unless given. A function can also act at that moment, such as to kill the job. */
  reply?: Reply | (() => Reply);
  /** Once, unless given. */
  times?: number;
}

export const BAD_GATEWAY = json(502, { message: 'Server Error' });
export const CONNECTION_RESET: Reply = { status: 0, connection: 'drop' };
export const RATE_LIMITED = json(403, { message: 'You have exceeded a secondary rate limit.' }, { 'retry-after': '1' });
export const TOKEN_EXPIRED = json(401, { message: 'Bad credentials' });

function matches({ on }: Fault, request: SeenRequest): boolean {
  if (typeof on === 'function') return on(request);
  return typeof on === 'string' ? on === request.route : on.test(request.route);
}

export class Traffic {
  readonly requests: SeenRequest[] = [];
  readonly #faults: (Fault & { hits: number })[] = [];

  /** The count that it returns shows whether the fault was met at all. */
  fail(fault: Fault): { readonly hits: number } {
    const armed = { ...fault, hits: 0 };
    this.#faults.push(armed);
    return armed;
  }

  readonly interceptor: Interceptor = async ({ method, path, writes, body }, next) => {
    const text = path.startsWith('git:') ? '' : body.toString();
    const request = { route: `${method} ${path}`, writes, body: text, index: this.requests.length };
    this.requests.push(request);

    const fault = this.#faults.find((armed) => armed.hits < (armed.times ?? 1) && matches(armed, request));
    if (!fault) return next();
    fault.hits++;
    if (fault.when === 'after') await next();
    return typeof fault.reply === 'function' ? fault.reply() : (fault.reply ?? BAD_GATEWAY);
  };
}
