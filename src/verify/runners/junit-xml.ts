// JUnit XML has no standard. Suites nest or are absent, and an outcome is a child element or an attribute.
import type { TestResult } from '../test-results.js';
import { readXml, type Attributes, type XmlSource } from './xml-stream.js';

export interface JunitCase {
  /** The names of the suites around it, outermost first. */
  suites: string[];
  className: string;
  name: string;
  /** As the report has it, which may be absolute. */
  file?: string;
  outcome: 'passed' | 'skipped' | 'failure' | 'error';
  /** The exception's type, its message and the stack. */
  detail: string;
}

const MAX_CASES = 1_000_000;
const MAX_DETAIL = 20_000;
const MAX_MESSAGE = 2_000;
/** A test can be reported as failed and as skipped, or fail and then break its clean-up. */
const MILDEST_FIRST = ['passed', 'skipped', 'error', 'failure'] as const;

function statedOutcome({ status = '', result = '' }: Attributes): JunitCase['outcome'] {
  if (/^fail(ed|ure)?$/i.test(status)) return 'failure';
  if (/^error$/i.test(status)) return 'error';
  return /notrun|disabled|skipped|suppressed|untested/i.test(`${status} ${result}`) ? 'skipped' : 'passed';
}

/** Nothing if the text is not a whole report. */
export async function parseJunit(xml: XmlSource): Promise<JunitCase[] | undefined> {
  const cases: JunitCase[] = [];
  const open: { tag: string; attributes: Attributes; test?: JunitCase }[] = [];

  const addCase = (attributes: Attributes): JunitCase => {
    const suites = open.filter(({ tag }) => tag === 'testsuite').map((suite) => suite.attributes);
    const test: JunitCase = {
      suites: suites.flatMap(({ name }) => name || []),
      className: attributes.classname ?? attributes.class ?? '',
      name: attributes.name ?? '',
      file: [...suites, attributes].map(({ file, filepath }) => file ?? filepath).findLast(Boolean),
      outcome: statedOutcome(attributes),
      detail: '',
    };
    cases.push(test);
    return test;
  };
  const addText = (text: string): void => {
    const test = open.at(-1)?.test;
    if (test && test.detail.length < MAX_DETAIL) test.detail = (test.detail + text).slice(0, MAX_DETAIL);
  };

  const enter = (tag: string, attributes: Attributes): boolean => {
    const parent = open.at(-1);
    if (cases.length > MAX_CASES || (!parent && !/^test(suites?|run)$/.test(tag))) throw new Error('Not JUnit XML');
    // Surefire's flakyFailure and rerunFailure are further attempts, and leave the outcome as it is.
    const isOutcome = tag === 'failure' || tag === 'error' || tag === 'skipped';
    if (!isOutcome || !(parent?.tag === 'testcase' || (parent?.tag === 'testsuite' && tag !== 'skipped'))) {
      open.push({ tag, attributes, test: tag === 'testcase' ? addCase(attributes) : undefined });
      return false;
    }

    const test = parent.test ?? addCase({});
    if (MILDEST_FIRST.indexOf(tag) > MILDEST_FIRST.indexOf(test.outcome)) test.outcome = tag;
    open.push({ tag, attributes, test });
    addText(`\n${[attributes.type, attributes.message].filter(Boolean).join(': ')}\n`);
    return true;
  };
  return (await readXml(xml, { open: enter, close: () => open.pop(), text: addText })) ? cases : undefined;
}

const NOT_LOADED = new RegExp(
  [
    String.raw`\b(ImportError|ModuleNotFoundError|LoadError|ERR_MODULE_NOT_FOUND|NoClassDefFoundError)\b`,
    String.raw`\b(ClassNotFoundException|NoSuchMethodError|NoSuchFieldError|UnsatisfiedLinkError)\b`,
    'collection failure|Cannot find (module|package)|does not provide an export named|Test suite failed to run',
    String.raw`\[(build|setup) failed\]|Unresolved compilation problem|Class "[^"\n]+" not found`,
  ].join('|'),
);
const IN_HOOK =
  /hookFailed|cancelledByParent|"(before|after) (each|all)" hook|ms for a hook|Hook timed out|failed on (setup|teardown)/i;
const TIME_OUT = /timed out (after|in)|exceeded timeout|timeout of \d+ ?ms exceeded|Timeout >|testTimeoutFailure/i;
/** What JUnit and Gradle call a failure of a whole class. */
const NO_TEST = /^(|initializationError|executionError|classMethod|failed to execute tests)$/;

/** Whether a JVM stack passes through the test's method. Nothing if it does not show the test's class at all. */
function isInTestMethod({ className, name, detail }: JunitCase): boolean | undefined {
  const method = /^([\w$]+)($|[([{])/.exec(name)?.[1];
  if (!method) return undefined;
  // JUnit 5 names the method that ran out of time, which may be a hook.
  const slow = /TimeoutException: ([\w$]+)\(.*\) timed out after/.exec(detail)?.[1];
  if (slow) return slow === method;
  if (detail.includes(`.${method}(`) || detail.includes(`$${method}$`)) return true;
  return className && detail.includes(`${className}.`) && /^\s+at .+\(\w+\.\w+:\d+\)$/m.test(detail)
    ? false
    : undefined;
}

/** `error` is an exception in the test to JVM runners, but to most others a failure around it. */
export function junitStatus(test: JunitCase, dialect: 'jvm' | 'unknown'): TestResult['status'] {
  const { outcome, detail, name, className } = test;
  if (outcome === 'passed' || outcome === 'skipped') return outcome;
  if (NOT_LOADED.test(detail)) return 'not_loaded';
  if (IN_HOOK.test(`${name}\n${detail}`) || NO_TEST.test(name) || (dialect === 'jvm' && name === className))
    return 'unfinished';
  const isOwnFailure = outcome === 'failure' || dialect === 'jvm' || TIME_OUT.test(detail);
  return (isInTestMethod(test) ?? isOwnFailure) ? 'failed' : 'unfinished';
}

export function junitMessage({ outcome, detail }: JunitCase): string | undefined {
  if (outcome === 'passed' || outcome === 'skipped') return undefined;
  const lines = detail.split('\n').filter((line) => line.trim() && !/^\s+(at |\.\.\. \d+ more)/.test(line));
  // Most reports give the message twice: as an attribute, and above the stack.
  const distinct = lines.filter(
    (line, index) => !lines[index + 1]?.trim() || !line.endsWith(lines[index + 1]?.trim() ?? ''),
  );
  return distinct.join('\n').slice(0, MAX_MESSAGE) || undefined;
}
