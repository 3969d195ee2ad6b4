// The entries of a job's matrix, with the plainest first.
import { isDeepStrictEqual } from 'node:util';
import { entriesOf } from '../../text/manifests.js';

export type MatrixEntry = Record<string, unknown>;

/** GitHub refuses a matrix of more than 256 jobs, but counts after `exclude`. */
const MAX_ENTRIES = 1024;
const MAX_RULES = 256;
const MAX_AXES = 32;
const UNUSUAL =
  /nightly|beta|alpha|canary|\bnext\b|head\b|\bdev\b|\brc\b|\drc|\d-ea\b|\btip\b|\bmain\b|master|pypy|jruby|truffle|graal|\d\.\d+t\b|musl|arm|aarch|i686|x86\b|\b386\b|wasm|s390|ppc|powerpc|riscv|[amt]san\b|saniti|minim|lowest|oldest|msrv|\bmin\b|experimental|no-default/i;
/** Such an entry is a task of its own, but not the one to stand for the others. */
const SIDE_TASK = /cover|fuzz|bench/i;

const listOf = (value: unknown): MatrixEntry[] =>
  Array.isArray(value) ? value.map((entry) => Object.fromEntries(entriesOf(entry))) : [];

function matches(value: unknown, wanted: unknown): boolean {
  if (typeof wanted !== 'object' || wanted === null) return String(value) === String(wanted);
  const members = new Map(entriesOf(value));
  return entriesOf(wanted).every(([key, member]) => matches(members.get(key), member));
}

const mentions = (entry: MatrixEntry, words: RegExp): boolean =>
  Object.entries(entry).some(([key, value]) => words.test(value === true ? key : JSON.stringify(value)));

/** It is for another kind of machine, or a toolchain that few people use. */
export const isUnusual = (entry: MatrixEntry): boolean => mentions(entry, UNUSUAL);

function oddness(entry: MatrixEntry): number {
  const isSet = (value: unknown): boolean => value !== '' && String(value) !== 'false' && value !== null;
  // The entry that also lints is the one that its maintainers think of as the main one.
  const lints = Object.entries(entry).some(([key, value]) => /lint|format/i.test(key) && isSet(value));
  return (
    (isUnusual(entry) ? 200 : 0) +
    (mentions(entry, SIDE_TASK) ? 100 : 0) +
    (lints ? 0 : Object.values(entry).filter(isSet).length)
  );
}

/** Sorts as versions do: `stable` is the newest of all. */
const versionOf = (entry: MatrixEntry): string =>
  Object.values(entry)
    .map((value) => (typeof value === 'string' ? value : JSON.stringify(value)))
    .map((text) => (/^(stable|latest|lts\/\*)$/.test(text) ? '9999' : (/^\W*[a-z]*(\d[\d.]*)/.exec(text)?.[1] ?? '')))
    .join(' ');

/** `budget` is shared by all of a repository's matrices. Once it is spent, each gives its first entry. */
export function matrixEntries(matrix: unknown, budget = { entries: MAX_ENTRIES }): MatrixEntry[] {
  const { include, exclude, ...axes } = Object.fromEntries(entriesOf(matrix));
  const limit = Math.max(1, Math.min(MAX_ENTRIES, budget.entries));
  let entries: MatrixEntry[] = [{}];
  for (const [key, values] of Object.entries(axes).slice(0, MAX_AXES)) {
    const options: unknown[] = Array.isArray(values) ? values.slice(0, limit) : [values];
    const needed = entries.slice(0, Math.ceil(limit / options.length));
    entries = needed.flatMap((entry) => options.map((value) => ({ ...entry, [key]: value }))).slice(0, limit);
  }
  const [excluded, included] = [
    listOf(exclude).slice(0, MAX_RULES),
    listOf(include).slice(0, Math.min(limit, MAX_RULES)),
  ];
  budget.entries -= entries.length - 1 + included.length;
  entries = Object.keys(axes).length > 0 ? entries.filter((entry) => !excluded.some((not) => matches(entry, not))) : [];

  const added: MatrixEntry[] = [];
  for (const extra of included) {
    const shared = Object.keys(extra).filter((key) => Object.hasOwn(axes, key));
    const extended = entries.filter((entry) => shared.every((key) => isDeepStrictEqual(entry[key], extra[key])));
    for (const entry of extended) Object.assign(entry, extra);
    if (extended.length === 0) added.push(extra);
  }
  const ranked = [...entries, ...added].map((entry) => ({ entry, odd: oddness(entry), version: versionOf(entry) }));
  ranked.sort((a, b) => a.odd - b.odd || compareVersions(b.version, a.version));
  return ranked.length > 0 ? ranked.map(({ entry }) => entry) : [{}];
}

function compareVersions(a: string, b: string): number {
  const [first, second] = [a, b].map((text) => text.replace(/\d+/g, (digits) => digits.padStart(8, '0')));
  return first === second ? 0 : (first ?? '') < (second ?? '') ? -1 : 1;
}
