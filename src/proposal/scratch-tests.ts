// Tests that are shown and remembered, and never pushed: a finding's proof, or the reproduction of an issue.
import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { changedFiles, type ChangedFile } from '../git/changed-files.js';
import type { Store } from '../git/store.js';
import { UserError } from '../text/errors.js';
import { grouped } from '../text/format.js';
import { analyseChange } from '../verify/change/change-facts.js';
import { objectionsTo, type Inspector } from './inspect.js';
import { MAX_FINDING_SIZE } from './review.js';

const LOADED_UNNAMED = /(^|\/)(conftest|__init__)\.py$/;

/** `base` with the tests of `tree`. An edit to the code under test could make any test fail. */
export async function onlyTests(store: Store, base: string, tree: string): Promise<string> {
  return store.treeOf((await analyseChange(store, { base, tree, checks: [], directory: '.' })).withoutFix);
}

function isNamedIn(text: string, { path }: ChangedFile): boolean {
  const stem = posix.parse(path).name.replace(/\W/g, '\\$&');
  return new RegExp(`(?<![\\w-])${stem}(?![\\w-]|\\.\\w+\\.\\w)`).test(text);
}

/** `base` with what one command needs of `tree`: the new files and tests that it names, or else every test. */
export async function filesForCommand(store: Store, base: string, tree: string, command: string): Promise<string> {
  const tests = await changedFiles(store, base, await onlyTests(store, base, tree));
  const isOther = ({ before, path }: ChangedFile): boolean => !before && !tests.some((test) => test.path === path);
  const all = [...tests, ...(await changedFiles(store, base, tree)).filter(isOther)];
  // Go's runner takes the name of a test, and never that of its file.
  const testNames = command.match(/\bTest\w+/g) ?? [];
  const declaresOne = ({ newText }: ChangedFile): boolean => testNames.some((name) => newText.includes(`func ${name}`));
  const named = all.filter((file) => isNamedIn(command, file) || declaresOne(file));
  const kept = new Set(named.length > 0 ? [...named, ...all.filter(({ path }) => LOADED_UNNAMED.test(path))] : tests);
  // A set's loop also visits what is added during it.
  for (const { newText } of kept) for (const file of all) if (isNamedIn(newText, file)) kept.add(file);
  return store.treeWith(base, [...kept]);
}

/** Throws if the tests could not be pushed, or do not fit in a comment. */
export async function patchOfTests(inspector: Inspector, base: string, tree: string): Promise<string> {
  const [objection] = (await objectionsTo(base, tree, inspector)).reasons;
  if (objection) throw new UserError(`${objection[0]} cannot be shown, because ${objection[1]}.`);
  const patch = await inspector.store.patch(base, tree, '--binary');
  if (patch.length > MAX_FINDING_SIZE.patchBytes || !isUtf8(patch))
    throw new UserError(`The test must be UTF-8, and its patch at most ${grouped(MAX_FINDING_SIZE.patchBytes)} bytes.`);
  return patch.toString();
}

/** `tree` with a stored test, which it may have already. Nothing if that no longer applies, or could not be pushed. */
export async function withStoredTest(inspector: Inspector, tree: string, patch: string): Promise<string | undefined> {
  const { store } = inspector;
  if (!patch || (await store.applyPatch(tree, patch, '--reverse'))) return tree;
  const applied = await store.applyPatch(tree, patch);
  if (!applied || (await objectionsTo(tree, applied, inspector)).reasons.size > 0) return undefined;
  const added = (await store.differences(tree, applied)).filter(({ before }) => !before);
  return store.treeWith(await onlyTests(store, tree, applied), added);
}
