// Jest's global setup for whole runs, so that they test the source as it is now.
import { execSync } from 'node:child_process';
import process from 'node:process';

export default function freshBundle({ rootDir }) {
  if (!process.env.PATCHBAY_DIST) execSync('npm run --silent bundle:quick', { cwd: rootDir, stdio: 'inherit' });
}
