/**
 * The shell script for a pipeline whose exit code is that of stage `deciding`, so that `npm test | tail` fails when
 * the tests do, and `npm test | grep FAIL` does not when they pass. `pipefail` would get the second wrong.
 */
export function pipelineScript(stages: readonly string[], deciding: number): string {
  if (deciding < 0 || deciding === stages.length - 1) return stages.join(' | ');
  const tests = stages.slice(0, deciding + 1).join(' | ');
  const filters = stages.slice(deciding + 1).join(' | ');
  // `cat` reads what `head` leaves, or the tests would die of a closed pipe. Descriptor 3 carries their exit code out.
  const piped = `{ { ${tests}; } 3>&- 4>&-; echo $? >&3; } | { ${filters}; cat >/dev/null; } 3>&- >&4 4>&-`;
  return `exec 4>&1; exit "$({ ${piped}; } 3>&1)"`;
}
