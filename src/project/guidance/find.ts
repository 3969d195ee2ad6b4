// Where repositories keep what they expect an agent to honour.
import path from 'node:path/posix';
import type { PathTest } from '../../settings/protected-paths.js';
import { GUIDANCE_FILES } from '../../settings/schema.js';
import { oneLine } from '../../text/clip.js';
import { globMatcher } from '../../text/glob.js';
import { listInField, splitFrontMatter } from './front-matter.js';
import type { GuidanceFile, Sources } from './sources.js';

const SKILL_FOLDERS = ['.agents/skills', '.claude/skills', '.github/skills'];
const TEMPLATE_FOLDERS = ['.github/', '', 'docs/'];
const CLAUDE_FILE = '.claude/CLAUDE.md';
export const OTHER_ROOT_FILES = [CLAUDE_FILE, '.github/copilot-instructions.md'];

export interface GuidanceRule extends GuidanceFile {
  /** Absent if it always applies. */
  appliesTo?: PathTest;
}

export interface Skill {
  name: string;
  description: string;
  path: string;
}

/** The guidance that the folders above a file may hold, from the top down and without the root's. */
export function nestedFiles(file: string): string[] {
  const folders = file.split('/').slice(0, -1);
  return folders.flatMap((_, depth) =>
    [...GUIDANCE_FILES, CLAUDE_FILE].map((name) => path.join(...folders.slice(0, depth + 1), name)),
  );
}

export function hasNestedFiles({ paths }: Sources): boolean {
  return paths.some((file) => file !== CLAUDE_FILE && GUIDANCE_FILES.some((name) => file.endsWith(`/${name}`)));
}

function ruleOf(file: string, text: string, globs: string[]): GuidanceRule {
  const patterns = globs
    .map((glob) =>
      glob
        .slice(0, 1000)
        .replace(/^\.?\//, '')
        .replace(/\/$/, '/**'),
    )
    .filter(Boolean);
  if (patterns.length === 0 || patterns.some((glob) => /^\*\*(\/\*)?$/.test(glob))) return { path: file, text };
  const isMatch = globMatcher(patterns, { dot: true, nonegate: true });
  return { path: file, text, appliesTo: (touched) => isMatch(touched) };
}

export async function findRules(sources: Sources): Promise<GuidanceRule[]> {
  const under = async (folder: string, ending: string): Promise<GuidanceFile[]> => {
    const names = (await sources.list(folder)).filter((name) => name.endsWith(ending));
    return sources.readAll(names.map((name) => `${folder}/${name}`));
  };
  const [claude, copilot] = await Promise.all([
    under('.claude/rules', '.md'),
    under('.github/instructions', '.instructions.md'),
  ]);
  return [
    ...claude.map(({ path: file, text }) => {
      const { fields, body } = splitFrontMatter(text);
      return ruleOf(file, body, listInField(fields.paths));
    }),
    ...copilot.flatMap(({ path: file, text }) => {
      const { fields, body } = splitFrontMatter(text);
      const globs = listInField(fields.applyTo);
      const isExcluded = listInField(fields.excludeAgent).some((agent) => /^(coding|cloud)-agent$/.test(agent));
      // Copilot, too, applies a file without `applyTo` only when a person attaches it.
      return isExcluded || globs.length === 0 ? [] : ruleOf(file, body, globs);
    }),
  ];
}

/** Of a skill's fields only these are read, so `allowed-tools` allows nothing. */
export async function findSkills(sources: Sources): Promise<Skill[]> {
  const files = await Promise.all(
    SKILL_FOLDERS.map(async (folder) => {
      const names = new Set((await sources.list(folder)).map((file) => file.split('/')[0]));
      return [...names].map((name) => `${folder}/${name}/SKILL.md`);
    }),
  );
  const skills = new Map<string, Skill>();
  for (const { path: file, text } of await sources.readAll(files.flat())) {
    const { name: given, description, 'disable-model-invocation': isHidden } = splitFrontMatter(text).fields;
    const name = oneLine(typeof given === 'string' && given ? given : path.basename(path.dirname(file)), 64);
    if (typeof description !== 'string' || !description.trim() || isHidden === true || isHidden === 'true') continue;
    if (!skills.has(name)) skills.set(name, { name, description: oneLine(description, 1024), path: file });
  }
  return [...skills.values()];
}

/** Of several templates in a folder none is the default, so one counts only if it is alone. */
export async function findTemplate(sources: Sources): Promise<GuidanceFile | undefined> {
  const all = sources.paths.filter((file) => /pull_request_template(\/[^/]+)?(\.md|\.txt)?$/i.test(file));
  const named = (pattern: RegExp): string[] =>
    TEMPLATE_FOLDERS.flatMap((folder) =>
      all.filter((file) => file.startsWith(folder) && pattern.test(file.slice(folder.length))),
    );
  const choices = named(/^pull_request_template\/.*\.md$/i);
  const files = [...named(/^pull_request_template(\.md|\.txt)?$/i), ...(choices.length === 1 ? choices : [])];
  return (await sources.readAll(files)).find(({ text }) => text);
}
