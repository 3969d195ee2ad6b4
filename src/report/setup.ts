// What a search for a project's commands found, in words. The commands and the names of tests are untrusted text.
import type { AcceptedSetup, Lacking, SetupResult } from '../proposal/setup.js';
import { SETTINGS_FILE } from '../settings/schema.js';
import { keepStart, oneLine } from '../text/clip.js';
import { defuseInline, withoutClosingKeywords } from '../text/defuse.js';
import { count, duration, grouped, paragraphs } from '../text/format.js';
import { bullets, fenced } from '../text/markdown.js';
import { listed, testNameText, span } from './test-failures.js';

const MAX_BLOCK_LENGTH = 6000;
const MAX_ATTEMPTS_SHOWN = 5;

export const SETTINGS_UNCHANGED = `\`${SETTINGS_FILE}\` has these commands already.`;

export const inputWins = (name: string): string =>
  `The workflow passes the input ${name}, which wins over the settings file. Remove it there, or these commands will not be used.`;

const block = (text: string, language: string): string => fenced(keepStart(text, MAX_BLOCK_LENGTH), language);

export function setupHeadline({ accepted }: SetupResult): string {
  if (!accepted) return '⚠️ No commands were shown to install and test this project.';
  const { passed, oldFailures } = accepted;
  const start = `From a clean state, the proposed commands ran ${count(passed + oldFailures.count, 'test')}`;
  return oldFailures.count > 0
    ? `⚠️ ${start}, of which ${count(oldFailures.count, 'fails', 'fail')} already. They noticed a broken source file.`
    : `✅ ${start} with no failure, and noticed a broken source file.`;
}

function whatBroke({ file, failed, notRun }: AcceptedSetup['broken']): string {
  const effects = [failed > 0 && `${grouped(failed)} failed`, notRun > 0 && `${grouped(notRun)} no longer ran`];
  return `The harness then broke ${span(file)} and ran \`verify\` again. Of the tests that had passed, ${effects.filter(Boolean).join(' and ')}.`;
}

function oldFailuresOf({ count: all, tests }: AcceptedSetup['oldFailures']): string | undefined {
  const more = all > tests.length ? [`… and ${grouped(all - tests.length)} more`] : [];
  return all > 0 ? `These fail already:\n\n${bullets([...tests.map(testNameText), ...more])}` : undefined;
}

function acceptedText(accepted: AcceptedSetup): string {
  const { settings, installMs, verifyMs, passed, skipped, oldFailures, broken, uncovered } = accepted;
  const { install, verify, test_reports: reports } = settings;
  const counts = [
    `${count(passed, 'test')} passed`,
    oldFailures.count > 0 && `${grouped(oldFailures.count)} failed`,
    skipped > 0 && `${grouped(skipped)} skipped`,
  ];
  const checks = uncovered.map(({ source, command }) =>
    source === command ? span(source) : `${span(command, 80)} in ${span(source.replace('.github/workflows/', ''))}`,
  );
  return paragraphs(
    install.length > 0
      ? `\`install\` took ${duration(installMs)}, with the network:\n\n${block(install.join('\n'), 'sh')}`
      : '`install` is empty, so nothing is installed.',
    `\`verify\` took ${duration(verifyMs)}, without it. ${counts.filter(Boolean).join(', ')}:`,
    block(verify.join('\n'), 'sh'),
    reports.length > 0 && `\`test_reports\` names ${reports.map((glob) => span(glob)).join(', ')}.`,
    oldFailuresOf(oldFailures),
    whatBroke(broken),
    listed("CI's checks that are still not covered, as `verify` does not run them as they are written:", checks) ??
      'No check of CI was found that `verify` leaves out.',
  );
}

function attemptsText(refused: SetupResult['refused']): string {
  if (refused.length === 0) return 'No commands were proposed for the harness to run.';
  const spans = (commands: string[]): string => (commands.length > 0 ? span(commands.join('\n'), 300) : 'empty');
  const lines = refused
    .slice(-MAX_ATTEMPTS_SHOWN)
    .map(
      ({ install, verify, reason }) =>
        `Install ${spans(install)}, verify ${spans(verify)}: ${defuseInline(oneLine(reason, 300))}.`,
    );
  const which = refused.length > lines.length ? `the last ${lines.length} proposals` : 'each proposal';
  return `What was tried, and why the harness refused ${which}:\n\n${bullets(lines)}`;
}

function lackingText({ steps, services, ports }: Lacking): string {
  return paragraphs(
    steps &&
      `CI sets up what this machine lacks. If the checks need it, paste this into Patchbay's workflow, before its step:\n\n${block(steps, 'yaml')}`,
    services &&
      `CI has services that commands cannot reach here. If the tests need them, paste this into Patchbay's job:\n\n${block(services, 'yaml')}`,
    ports.length > 0 && `Then add to \`services\` in \`${SETTINGS_FILE}\`: \`[${ports.slice(0, 20).join(', ')}]\`.`,
  );
}

export function setupText(result: SetupResult): string {
  const { accepted, refused, lacking } = result;
  return withoutClosingKeywords(
    paragraphs(
      setupHeadline(result),
      accepted ? acceptedText(accepted) : attemptsText(refused),
      lacking && lackingText(lacking),
    ),
  );
}
