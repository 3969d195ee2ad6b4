// The files of a job's checkout, as another step would see them.
import fs from 'node:fs';
import path from 'node:path';
import type { Job } from '../../src/demo/runner/job.js';

export function writeInWorkspace(job: Job, files: Record<string, string>, mode?: number): void {
  for (const [name, content] of Object.entries(files)) {
    const file = path.join(job.workspace, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content, { mode });
  }
}

export function readInWorkspace(job: Job, name: string): string | undefined {
  const file = path.join(job.workspace, name);
  return fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined;
}

/** What a later step could notice about the checkout, for comparing before and after. */
export function checkoutState(job: Job): Record<string, string | undefined> {
  return {
    commit: job.git('rev-parse', 'HEAD'),
    branch: job.git('rev-parse', '--abbrev-ref', 'HEAD'),
    history: job.git('rev-list', 'HEAD'),
    isShallow: job.git('rev-parse', '--is-shallow-repository'),
    changes: job.git('status', '--porcelain', '--untracked-files=no'),
    config: readInWorkspace(job, '.git/config'),
  };
}
