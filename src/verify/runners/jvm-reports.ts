// What Maven and Gradle share: a JUnit XML file for each class, in a folder of the module's build output.
import path from 'node:path';
import type { CleanState } from '../../workspace/clean-state.js';
import type { TestResult } from '../test-results.js';
import { junitMessage, junitStatus } from './junit-xml.js';
import { filesWrittenSince, findFiles, readJunitFiles } from './written-reports.js';

export interface Layout {
  /** How the ids of its tests begin. */
  tool: string;
  /** A glob, from a module's folder. */
  reports: string;
  /** Captures, from a report's path, the module's folder and the task or plugin that wrote it. */
  parts: RegExp;
}

/** Where a test's id says that it belongs. */
interface JvmTest {
  module: string;
  task: string;
  /** The outermost class, with its package. */
  topClass: string;
}

const SEPARATOR = ' › ';
const SOURCES = '**/*.{java,kt,groovy,scala}';
/** A build in there is a fixture that a test ran, perhaps to see it fail. */
const INSIDE_A_MODULE = /(^|\/)(target|build\/(tmp|resources)|src\/(it|\w*[tT]est))\//;

const topClassOf = (className: string): string => className.split('$')[0] ?? '';

/** Those of the tests that this tool reported. Nothing if there are none, or one is a failure of the build itself. */
export function jvmTestsOf(tests: TestResult[], { tool }: Layout): JvmTest[] | undefined {
  const places = tests
    .filter(({ id }) => id.startsWith(`${tool}: `))
    .map(({ id }) => {
      const [module = '', task = '', className = ''] = id.slice(`${tool}: `.length).split(SEPARATOR);
      return { module, task, topClass: topClassOf(className) };
    });
  return places.length > 0 && places.every(({ topClass }) => /^[\w.]+$/.test(topClass)) ? places : undefined;
}

/** Finds a class's source by its package's folders, or else by a file name that no other has, as Kotlin needs. */
function sourceFinder(treeFiles: string): (module: string, className: string) => string | undefined {
  const modules = new Map<string, Map<string, string[]>>();
  const index = (module: string): Map<string, string[]> => {
    const byName = new Map<string, string[]>();
    for (const file of findFiles(path.join(treeFiles, module), [SOURCES])) {
      const { name } = path.posix.parse(file);
      if (!/^(target|build)\/|\/resources\//.test(file)) byName.set(name, [...(byName.get(name) ?? []), file]);
    }
    modules.set(module, byName);
    return byName;
  };
  return (module, className) => {
    const parts = topClassOf(className).split('.');
    const named = (modules.get(module) ?? index(module)).get(parts.at(-1) ?? '') ?? [];
    const inPackage = named.filter((file) => `/${file}`.includes(`/${parts.join('/')}.`));
    const choices = [inPackage, inPackage.filter((file) => file.startsWith('src/')), named];
    const file = choices.find(({ length }) => length === 1)?.[0];
    return file && path.posix.join(module, file);
  };
}

export async function readJvmReports(
  state: CleanState,
  layout: Layout,
  since: number,
): Promise<{ tests: TestResult[]; unread?: string }> {
  const partsOf = (report: string): string[] => layout.parts.exec(report)?.slice(1) ?? [];
  const reports = filesWrittenSince(state.writtenFiles, [`**/${layout.reports}`], since);
  const { cases, unread } = await readJunitFiles(
    state.writtenFiles,
    reports.filter((report) => !INSIDE_A_MODULE.test(partsOf(report)[0] ?? '')),
  );
  const sourceOf = sourceFinder(state.treeFiles);
  const tests = cases.map((test): TestResult => {
    const [folder = '', task = ''] = partsOf(test.report);
    const module = path.posix.join(folder, '.').replace(/\/$/, '');
    // The class may be given by its display name, but the report is named after the real one.
    const reported = path.posix.basename(test.report, '.xml').replace(/^TEST-/, '');
    const className = sourceOf(module, test.className) || !sourceOf(module, reported) ? test.className : reported;
    // An argument without toString() is shown with its address, which differs in every run.
    const name = test.name.replace(/(\$\$Lambda[$/][\w/]+)?@[\da-f]{5,8}\b/g, '');
    return {
      id: [`${layout.tool}: ${module}`, task, className, name].join(SEPARATOR),
      name: [className.split('.').at(-1), name].filter(Boolean).join('.'),
      file: sourceOf(module, className),
      status: junitStatus(test, 'jvm'),
      message: junitMessage(test),
    };
  });
  return { tests, unread };
}
