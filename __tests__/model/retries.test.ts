import { describe, expect, test } from '@jest/globals';
import { RequestFailed, type ErrorFacts } from '../../src/model/failures.js';
import { pauseBeforeRetry } from '../../src/model/retries.js';

function failure(answer: ErrorFacts['answer']): RequestFailed {
  return new RequestFailed(new Error('No'), { answer, isConnectionError: !answer, isFinal: false, remedies: [] });
}

/** If every attempt fails in the same way. */
function untilGivenUp(error: RequestFailed, hasFallback = false): { retries: number; seconds: number } {
  for (let failed = 1, pausedMs = 0; ; failed++) {
    const pause = pauseBeforeRetry(error, { failed, pausedMs, hasFallback });
    if (pause === undefined) return { retries: failed - 1, seconds: pausedMs / 1000 };
    pausedMs += pause;
  }
}

describe('retries', () => {
  test.each([{ status: 429 }, { status: 503 }, { status: 529, headers: new Headers({ 'retry-after': '0' }) }])(
    '%j is tried for five minutes, without hammering',
    (answer) => {
      const { retries, seconds } = untilGivenUp(failure(answer));

      expect(seconds).toBeGreaterThanOrEqual(300);
      expect(seconds).toBeLessThan(331);
      expect(retries).toBeLessThan(80);
    },
  );

  test.each([
    ['a lost connection', undefined, false],
    ["a server's bug", { status: 500 }, false],
    ['a request above the limit for a minute', { status: 429, message: 'Request too large for gpt-5' }, false],
    ["a day's quota", { status: 429, body: { details: [{ quotaId: 'RequestsPerDayPerProject' }] } }, false],
    ['an overload with another model waiting', { status: 529 }, true],
  ])('%s is given up soon', (_, answer, hasFallback) => {
    const { retries, seconds } = untilGivenUp(failure(answer), hasFallback);

    expect([retries, seconds < 32]).toEqual([6, true]);
  });

  test('an overload in mid-reply, which holds money, gets few tries that outlast a minute', () => {
    const { retries, seconds } = untilGivenUp(failure({ message: 'Overloaded' }));

    expect([retries, seconds > 90]).toEqual([6, true]);
  });

  test('a final error is not tried again', () => {
    expect(untilGivenUp(failure({ status: 401 })).retries).toBe(0);
  });

  test('a stated wait is never cut short', () => {
    const error = failure({ status: 429, message: 'Please retry in 55.9s.' });

    expect(pauseBeforeRetry(error, { failed: 1, pausedMs: 0, hasFallback: false })).toBeGreaterThan(55_900);
  });
});

test.each<[ErrorFacts['answer'], number | undefined]>([
  [{ message: 'Please retry in 55.5s.', body: { details: [{ retryDelay: '55s' }] } }, 55_500],
  [{ message: 'Over the quota.', body: { details: [{ retryDelay: '7s' }] } }, 7000],
  [{ body: { metadata: { raw: JSON.stringify({ retryDelay: '9s' }, null, 2) } } }, 9000],
  [{ message: 'Please try again in 1m2.5s. Visit the console.' }, 62_500],
  [{ message: 'Please try again in 20ms.' }, 20],
  [{ message: 'Please retry after 20 seconds.' }, 20_000],
  [{ headers: new Headers({ 'retry-after': '3' }) }, 3000],
  [{ headers: new Headers({ 'retry-after': '3', 'retry-after-ms': '2500' }) }, 2500],
  [{ headers: new Headers({ 'retry-after': 'Thu, 01 Jan 2015 00:00:00 GMT' }) }, 0],
  [{ message: 'Try again in 5 more regions.' }, undefined],
])('the wait in %j', (answer, waitMs) => {
  expect(failure({ status: 429, ...answer }).waitMs).toBe(waitMs);
});
