// The model looks for the commands that install and test the project, and the harness believes only its own replay.
import { RUNNERS } from '../../verify/runners/index.js';
import type { Store } from '../../git/store.js';
import { settingsTextAt, type AcceptedSetup, type SetupResult } from '../../proposal/setup.js';
import { oneLine } from '../../text/clip.js';
import { cutOutput } from '../../text/cut-output.js';
import { UserError } from '../../text/errors.js';
import { count, duration, paragraphs } from '../../text/format.js';
import { PROPOSE_SETUP, proposeSetup, type SetupInput } from '../../tools/builtin/propose-setup.js';
import { ALL_EFFECTS } from '../../tools/tool.js';
import type { Objection } from '../../verify/verdict/setup-proof.js';
import { describeExit } from '../../workspace/command-runner.js';
import { configured } from '../checks/commands.js';
import { firstSetupMessage, lackingHere } from '../find-setup/first-message.js';
import { replay } from '../find-setup/replay.js';
import { WHAT_TO_TRUST } from '../prompt/prompt.js';
import type { Job } from '../task.js';
import { FINISHED, type JobKind, type OpenRun } from './kind.js';

const SYSTEM = `You are Patchbay, working alone in a checked-out repository. Nobody can reply until you finish. You find the commands that install this project's dependencies and test it on this machine, and give them to ${PROPOSE_SETUP}. Once accepted, they judge every later change. No file that you edit is kept.

How to work
- Learn what the project's own CI runs, wherever that is written: workflows, other services' files, Dockerfiles, Makefiles, the contributors' guide. Do the same without Docker, sudo or a secret.
- install runs once, on the default branch, with the network. All that it leaves is kept, but for edits to tracked files, and it is never run on a change. So whatever is built or copied from the source belongs in verify.
- verify has no network, so install must fetch all that it needs. Each item runs in a new bash, and no variable passes from install to verify. .venv/bin, node_modules/.bin and ~/.local/bin are on PATH.
- Tests must be seen by name. These runners are known: ${RUNNERS.map(({ name }) => name).join(', ')}. Have any other print TAP, or write JUnit XML that test_reports names.
- Do not settle for a weaker check than CI's. Run the whole suite, and the linters that pass. A test that fails today may stay in.
- Each proposal starts from the committed files, with nothing that your commands or the trial left. Propose as soon as you have a good guess, since that runs the commands too.
- Put independent calls in one turn. If a call is refused, do not seek a way round it.

${WHAT_TO_TRUST}

How to finish
Answer in text, with no tool call and no title: briefly, why these commands, and what they leave out. The harness reports the commands and their results itself. If none was accepted, say what is missing. If the workflow lacks a toolchain, a system package or a service, give the lines to paste into it, in a yaml block.`;

const SETUP_NOT_RUN =
  'The setting setup was not run here. Later runs still run it, before install. Remove it if install takes its place.';
const MAX_OUTPUT_LENGTH = 12_000;
const MAX_REMEMBERED = 20;

function record({ checkpoint }: OpenRun, change: (result: SetupResult) => Partial<SetupResult>): void {
  const result = checkpoint.draft.setup ?? { refused: [] };
  checkpoint.update({ setup: { ...result, ...change(result) } });
}

function refusalForModel({ reason, advice, runs }: Objection): string {
  const outputs = runs.map(
    (run) =>
      `$ ${run.command}\n${cutOutput(run.output, MAX_OUTPUT_LENGTH / runs.length).trim()}\n[${describeExit(run)}]`,
  );
  return paragraphs(`Refused, because ${reason}. ${advice}`, ...outputs);
}

function acceptanceForModel({ passed, verifyMs, oldFailures, broken, uncovered }: AcceptedSetup): string {
  const lines = uncovered.slice(0, 20).map(({ source, command }) => `${source}: ${oneLine(command, 160)}`);
  return paragraphs(
    `Accepted. ${count(passed, 'test')} passed in ${duration(verifyMs)}, and ${broken.failed + broken.notRun} did not with ${broken.file} broken.`,
    oldFailures.count > 0 &&
      `${count(oldFailures.count, 'test fails', 'tests fail')} already: ${oldFailures.tests.map(({ name }) => name).join('; ')}`,
    lines.length > 0 && `CI's checks that verify does not run as they are written:\n${lines.join('\n')}`,
    'Answer now, unless you can propose commands that cover more.',
  );
}

async function judge(run: OpenRun, proposed: SetupInput): Promise<string> {
  run.runtime.journal.emit({ type: 'phase', text: 'Trying the proposed commands.' });
  const judgement = await run.workspace.untimed(() => replay(run, proposed));
  // A command that was ended with the run shows nothing, least of all that a test noticed the broken file.
  run.runtime.cancelled.throwIfAborted();
  if (judgement.kind === 'accepted') {
    record(run, () => ({ accepted: judgement.accepted }));
    return acceptanceForModel(judgement.accepted);
  }
  const attempt = { install: proposed.install, verify: proposed.verify, reason: judgement.reason };
  record(run, ({ refused }) => ({ refused: [...refused, attempt].slice(-MAX_REMEMBERED) }));
  throw new UserError(refusalForModel(judgement));
}

export async function setup(job: Job, store: Store): Promise<JobKind> {
  const { task, settings } = job;
  if (settings.sandbox === 'none')
    throw new UserError(
      "Finding the commands gives the model's code the network, so it needs the sandbox. Remove `sandbox: none`, and use Linux.",
    );
  // A file that cannot be rewritten should show before the model is paid.
  await settingsTextAt(store, task.start);
  // The trial is of what the rules find. A configured set-up could leave a secret where the model would read it.
  const detecting = { ...settings, install: undefined, verify: undefined, setup: undefined };

  return {
    job: { ...job, settings: detecting, setupEnv: [], modelHasNetwork: true },
    effects: ALL_EFFECTS,
    system: SYSTEM,
    startingPoint: { tree: task.start },
    tools(run) {
      if (!run.workspace.permissions.isOffered(PROPOSE_SETUP))
        throw new UserError(
          `permissions: a rule denies ${PROPOSE_SETUP}, which this needs. Add a rule that allows it.`,
        );
      return [proposeSetup((proposed) => judge(run, proposed))];
    },
    async work(session) {
      const { runtime, workspace, checkpoint } = session;
      const { journal, worktree } = runtime;
      if (configured(settings.setup)?.length) journal.emit({ type: 'notice', text: SETUP_NOT_RUN });
      journal.emit({ type: 'phase', text: "Trying CI's jobs." });
      await workspace.checks.tryOnBase(worktree.baseline);
      await workspace.installed();
      const lacking = await lackingHere(session);
      record(session, () => ({ lacking }));

      journal.emit({ type: 'phase', text: 'Looking for the commands.' });
      const result = await session.agent.run(journal.redactor.redact(firstSetupMessage(session, lacking)));
      if (result.reason !== 'finished') return result;
      checkpoint.update({ summary: result.answer });
      return FINISHED;
    },
  };
}
