import readline from 'node:readline';
import { downloadJobLog } from '../github/checks.js';
import type { GitHub } from '../github/client.js';
import { Capture, plainText } from '../sandbox/capture.js';

export const lineOfLog = (raw: string): string => plainText(raw.replace(/^\uFEFF?\d{4}-\d\d-\d\dT[\d:.]+Z ?/, ''));

export async function* logLines(github: GitHub, jobId: number): AsyncGenerator<string> {
  yield* readline.createInterface({ input: await downloadJobLog(github, jobId), crlfDelay: Infinity });
}

/** The runner's own clean-up follows the last error. */
function upToLastError(log: string): string {
  const end = log.indexOf('\n', log.lastIndexOf('##[error]'));
  return end < 0 ? log : log.slice(0, end);
}

/** The first and the last failing step of a job's log, redacted and without timestamps or colours. */
export async function extractFailures(
  lines: AsyncIterable<string> | Iterable<string>,
  redact: (text: string) => string,
): Promise<string> {
  const failed: Capture[] = [];
  let step = new Capture();
  for await (const raw of lines) {
    const line = lineOfLog(raw);
    const hasFailed = failed.at(-1) === step;
    if (line.startsWith('##[group]Run ') || (hasFailed && line === 'Post job cleanup.')) step = new Capture();
    else if (line.startsWith('##[error]') && !hasFailed) failed[Math.min(failed.length, 1)] = step;
    if (line !== '##[endgroup]') step.add(Buffer.from(`${line.replace(/^##\[group\]/, '')}\n`));
  }
  return redact(failed.map((each) => upToLastError(each.text())).join('\n[…]\n') || step.text().trimEnd());
}
