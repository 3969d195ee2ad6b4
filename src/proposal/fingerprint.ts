import { sha256 } from '../text/digest.js';

/** Names a change by its files and its added and removed lines, so that it is the same after the base has moved. */
export function fingerprintOf(patch: string): string {
  const files = patch.split(/^(?=diff --git )/m).filter((file) => file.startsWith('diff --git '));
  const essence = files.map((file) => {
    const [header = '', ...hunks] = file.split(/^@@.*\n/m);
    const lines = hunks.flatMap((hunk) => hunk.split('\n')).filter((line) => /^[+\\-]/.test(line));
    const binary = hunks.length === 0 ? /^index \w+\.\.(\w{7})/m.exec(header)?.[1] : undefined;
    return [header.split('\n')[0], /^new (?:file )?mode .*/m.exec(header)?.[0], binary, ...lines].join('\n');
  });
  return sha256(essence.sort().join('\0')).slice(0, 16);
}
