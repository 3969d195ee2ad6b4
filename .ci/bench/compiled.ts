// What judging one answer costs on a compiled project, once the trial has ended.
import type { Files } from '../../src/demo/github/repository.js';
import type { ToolCall } from '../../src/demo/model/script.js';
import { runPatchbay } from './patchbay.js';

interface Compiled {
  steps: string[];
  files: Files;
  /** The model's new test, and the file in which it puts `+` in the place of `-`. */
  test: [path: string, content: string];
  source: string;
}

/** The model's turns take this long, so that the trial has ended when it answers. */
const THINKING_S = 60;
const SUITE_S = 5;

const goTest = (name: string, body: string, more = ''): string =>
  `package sum\n\nimport (\n\t"testing"\n${more})\n\nfunc Test${name}(t *testing.T) {\n\t${body}\n}\n`;

export const COMPILED: Record<string, Compiled> = {
  Go: {
    steps: ['go vet ./...', 'go test ./...'],
    files: {
      'go.mod': 'module example.com/sum\n\ngo 1.21\n',
      'sum.go': 'package sum\n\nimport _ "net/http"\n\nfunc Sum(a, b int) int { return a - b }\n',
      'slow_test.go': goTest('Slow', `time.Sleep(${SUITE_S} * time.Second)`, '\t"time"\n'),
    },
    test: ['sum_test.go', goTest('Sum', 'if Sum(1, 2) != 3 {\n\t\tt.Fail()\n\t}')],
    source: 'sum.go',
  },
  CMake: {
    steps: ['cmake -B build', 'cmake --build build', 'ctest --test-dir build'],
    files: {
      '.gitignore': 'build\n',
      'CMakeLists.txt':
        'cmake_minimum_required(VERSION 3.16)\nproject(sum CXX)\nenable_testing()\nadd_compile_options(-O2)\n' +
        'add_library(sum sum.cpp large.cpp)\nadd_executable(sum_test tests/sum_test.cpp)\n' +
        'target_link_libraries(sum_test sum)\nadd_test(sum sum_test)\n' +
        'add_executable(slow_test tests/slow_test.cpp)\nadd_test(slow slow_test)\n',
      'tests/slow_test.cpp': `#include <unistd.h>\nint main() { return sleep(${SUITE_S}); }\n`,
      'large.cpp':
        '#include <regex>\nbool matches(const char *text) { return std::regex_match(text, std::regex("a+")); }\n',
      'sum.cpp': 'int sum(int a, int b) { return a - b; }\n',
      'tests/sum_test.cpp': 'int sum(int, int);\nint main() { return sum(0, 0); }\n',
    },
    test: ['tests/sum_test.cpp', 'int sum(int, int);\nint main() { return sum(0, 0) || sum(1, 2) != 3; }\n'],
    source: 'sum.cpp',
  },
};

/** The time of the job log's commands with this purpose. */
function msOf(log: string, purpose: string): number {
  const times = [...log.matchAll(new RegExp(`^::group::${purpose}: .* in ([\\d.]+) s\\)$`, 'gm'))];
  return times.reduce((sum, [, seconds]) => sum + Number(seconds) * 1000, 0);
}

export async function timeJudging(project: Compiled): Promise<Record<'coldMs' | 'warmMs' | 'judgingMs', number>> {
  const { steps, files, test, source } = project;
  const workflow = {
    on: 'pull_request',
    jobs: { test: { 'runs-on': 'ubuntu-latest', steps: steps.map((run) => ({ run })) } },
  };
  const calls: ToolCall[] = [
    ...(files[test[0]] ? [{ name: 'delete_file', input: { path: test[0] } }] : []),
    { name: 'write_file', input: { path: test[0], content: test[1] } },
    { name: 'read_file', input: { path: source } },
    { name: 'edit_file', input: { path: source, old_string: 'a - b', new_string: 'a + b' } },
    { name: 'bash', input: { command: `sleep ${THINKING_S}` } },
  ];
  let log = '';
  const { firstRequestMs, stepMs, totalMs } = await runPatchbay({
    files: { ...files, '.github/workflows/ci.yml': JSON.stringify(workflow) },
    calls,
    inputs: { verify: '', allowed_commands: 'sleep *' },
    verification: 'fail_then_pass',
    onLog: (text) => (log = text),
  });
  const judgingMs = stepMs.reduce((left, step) => left - step, totalMs - firstRequestMs);
  return { coldMs: msOf(log, 'Trial'), warmMs: msOf(log, 'Check'), judgingMs };
}
