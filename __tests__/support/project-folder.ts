import fs from 'node:fs';
import path from 'node:path';
import { temporaryFolder } from './scenario.js';

/** Writes the files into `root`, by default a new temporary folder, and returns it. */
export function projectFolder(files: Record<string, string>, root = fs.realpathSync(temporaryFolder())): string {
  for (const [file, text] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, file)), { recursive: true });
    fs.writeFileSync(path.join(root, file), text);
  }
  return root;
}
