import type { ScriptFiles } from '../../src/shell/expand.js';

/** An object stands for its JSON. */
export function scriptFiles(files: Record<string, string | object> = {}): ScriptFiles {
  const texts = new Map(
    Object.entries(files).map(([file, data]) => [file, typeof data === 'string' ? data : JSON.stringify(data)]),
  );
  return { paths: [...texts.keys()], has: (file) => texts.has(file), read: (file) => texts.get(file) };
}
