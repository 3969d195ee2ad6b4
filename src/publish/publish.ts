// Proposal → commit → pull request. It never reads the workspace, and a second call changes nothing.
import type { Remote } from '../git/remote.js';
import type { Store } from '../git/store.js';
import type { GitHub } from '../github/client.js';
import { ACTIONS_BOT, readMarker } from '../github/markers.js';
import { diffOf, getPull, type Pull } from '../github/pulls.js';
import { protectedPaths } from '../settings/protected-paths.js';
import type { Settings } from '../settings/schema.js';
import { branchesNamed, type BranchState } from '../task/branches.js';
import { keepsSeparator } from '../proposal/conflict-markers.js';
import type { Destination } from '../task/task.js';
import { paragraphs, shortSha } from '../text/format.js';
import { code, codeList } from '../text/markdown.js';
import { messageOf } from '../text/errors.js';
import { fingerprintOf } from '../proposal/fingerprint.js';
import type { Inspected } from '../proposal/inspect.js';
import { BranchWriter, proposalOf, pushing, pushRemedy, type WrittenCommit } from './branch-writer.js';
import type { BodyFacts } from '../report/pull-body.js';
import { openPull, pullRemedy, refreshPull } from './pull-request.js';
import { signing, signingIfRequired } from './signing.js';
import { isReady, outputBlock } from '../report/wording.js';

export interface Delivery {
  result: 'skipped' | 'answered' | 'opened' | 'updated' | 'pushed' | 'proposed';
  branch?: string;
  commit?: string;
  pull?: { number: number; url: string; draft: boolean };
  wasRebased?: boolean;
  ciWaits?: boolean;
  /** Markdown that says why the work went where it did, and what to do about it. */
  remarks: string[];
}

export interface PublishContext {
  github: GitHub;
  store: Store;
  remote: Remote;
  settings: Settings;
  defaultBranch: string;
  runUrl?: string;
}

interface Target {
  name: string;
  base: string;
  purpose?: string;
  isDraft: boolean;
  /** Nobody asked for this one, so it stays turned down. */
  isUnprompted?: boolean;
}

const COMPARED_DIFFS = 5;

export class Publisher {
  readonly #remarks: string[] = [];
  readonly #writer: BranchWriter;

  constructor(
    private readonly context: PublishContext,
    private readonly change: Inspected,
  ) {
    const { github, store, remote, settings } = context;
    const sign = signing(github, store);
    const deliver = settings.sign_commits ? sign : signingIfRequired(pushing(store, remote), sign);
    this.#writer = new BranchWriter(store, remote, deliver, change, protectedPaths(settings));
  }

  /** Never throws: if the work cannot be delivered, the result is a patch and the reason. */
  async publish(destination: Destination): Promise<Delivery> {
    const { files, proposal } = this.change;
    try {
      const objection = this.#objectionToMerge();
      if (objection) {
        const why = `The merge was not pushed, because ${objection}.`;
        if (files.length > 0) return this.#patchOnly(why);
        this.#remarks.push(why);
        return this.#delivery('answered');
      }
      if (files.length === 0 && !proposal.merge) return await this.#withoutChange(destination);
      if (destination.kind === 'fork')
        return this.#patchOnly('Patchbay does not push to forks, or bring their code into this repository.');
      if (destination.pull)
        return await this.#toPull(await getPull(this.context.github, destination.pull), destination);
      return await this.#toNewPull(destination);
    } catch (error) {
      const remedy = pushRemedy(error as Error);
      return this.#patchOnly(
        paragraphs(`The change could not be pushed. ${remedy}`, outputBlock(messageOf(error), 2000)),
      );
    }
  }

  /** A merge commit tells git that every conflict is settled, so it cannot stand for work that was never begun. */
  #objectionToMerge(): string | undefined {
    const { files, proposal, unresolved } = this.change;
    if (!proposal.merge) return undefined;
    const halfDone = files.filter(({ oldText, newText }) => keepsSeparator(oldText, newText)).map(({ path }) => path);
    const marked = [...new Set([...unresolved, ...halfDone])];
    if (marked.length > 0) return `conflict markers remain in ${codeList(marked)}`;
    return files.length === 0 && proposal.stop.reason !== 'finished' ? 'the run stopped early' : undefined;
  }

  /** A run may finish earlier work without adding to it, and its checks then decide the state of the pull request. */
  async #withoutChange(destination: Destination): Promise<Delivery> {
    const { proposal } = this.change;
    if (destination.kind === 'agent' && destination.pull && proposal.evidence.after.length > 0) {
      const pull = await getPull(this.context.github, destination.pull).catch(() => undefined);
      if (pull?.state === 'open' && pull.head.sha === proposal.base) {
        const facts = await this.#facts({ commit: proposal.base, wasRebased: false });
        return this.#delivery(
          'answered',
          await refreshPull(this.context.github, pull, !isReady(proposal), facts, this.#remarks),
        );
      }
    }
    return this.#delivery('answered');
  }

  #toNewPull({ branch, base, ...rest }: Exclude<Destination, { kind: 'fork' }>): Promise<Delivery> {
    const { issue, task } = rest.kind === 'agent' ? rest : {};
    const purpose = issue ? `Closes #${issue}` : task && `From the task ${code(task)}.`;
    return this.#toAgentBranch({
      name: branch,
      base,
      purpose,
      isDraft: !isReady(this.change.proposal),
      isUnprompted: Boolean(task),
    });
  }

  async #toPull(pull: Pull, { kind, branch }: Exclude<Destination, { kind: 'fork' }>): Promise<Delivery> {
    if (pull.state !== 'open')
      return this.#patchOnly(`#${pull.number} was closed during the run, so nothing was pushed.`);
    const isDraft = !isReady(this.change.proposal);
    const beside = (why: string): Promise<Delivery> => {
      this.#remarks.push(`${code(branch)} was left as it is, because ${why}.`);
      const name = `${this.context.settings.branch_prefix}pr-${pull.number}`;
      return this.#toAgentBranch({
        name,
        base: branch,
        purpose: `For #${pull.number}. It is not on that branch because ${why}.`,
        isDraft: true,
      });
    };
    if (this.#isBase(branch)) return beside('Patchbay never pushes to a base branch');
    if (kind === 'person' && isDraft) return beside('the work is unfinished or fails the checks');
    const landed = await this.#writer.append(branch);
    if (!landed) return beside('it moved during the run, and the change conflicts with what was pushed');
    const facts = await this.#facts(landed);
    const current =
      kind === 'agent' ? await refreshPull(this.context.github, pull, isDraft, facts, this.#remarks) : pull;
    return this.#delivery('updated', current, branch, facts);
  }

  async #toAgentBranch(target: Target): Promise<Delivery> {
    for await (const branch of branchesNamed(this.context.github, target.name)) {
      const rejected = target.isUnprompted && !branch.open && (await this.#rejectedIn(branch));
      if (rejected) {
        this.#remarks.push(`The same change was turned down in #${rejected.number}, so it is not proposed again.`);
        return this.#delivery('skipped');
      }
      const landed = await this.#landOn(branch, target.base);
      if (landed) return this.#withPull(branch, target, await this.#facts(landed, target.purpose));
    }
    throw new Error('The search for a branch ends by throwing.');
  }

  async #rejectedIn({ closed }: BranchState): Promise<Pull | undefined> {
    const fingerprint = await this.#fingerprint();
    for (const [age, pull] of closed.filter(({ merged_at }) => !merged_at).entries()) {
      const marker = readMarker(pull.body);
      if (marker?.kind === 'pull' && marker.changes.includes(fingerprint)) return pull;
      // The marker knows each run's change. A pull request may also be the sum of several, or have lost its marker.
      const diff = age < COMPARED_DIFFS ? await diffOf(this.context.github, pull.number) : undefined;
      if (diff && fingerprintOf(diff) === fingerprint) return pull;
    }
    return undefined;
  }

  async #fingerprint(): Promise<string> {
    return fingerprintOf((await this.context.store.patch(this.change.origin, this.change.tree)).toString());
  }

  async #landOn(branch: BranchState, base: string): Promise<WrittenCommit | undefined> {
    const { name, tip, open } = branch;
    if (this.#isBase(name) || name === base) return undefined;
    if (!tip || open || (await this.#writer.isOurs(tip))) return this.#writer.append(name);
    return (await this.#isDisposable(branch, tip)) ? this.#writer.replace(name, tip) : undefined;
  }

  /** A branch with no open pull request may be started afresh only if no person's commit would be lost. */
  async #isDisposable({ closed }: BranchState, tip: string): Promise<boolean> {
    const { store, remote } = this.context;
    const fork = await remote.mergeBase(tip, this.change.proposal.base);
    if (fork) {
      const commits = await store.git.fields(['log', '-z', '--format=%B', `${fork}..${tip}`]);
      if (commits.every(proposalOf)) return true;
    }
    // GitHub keeps the commits of a closed pull request.
    const [last] = closed;
    return last !== undefined && ((await remote.resolve(`refs/pull/${last.number}/head`)) ?? last.head.sha) === tip;
  }

  async #withPull({ name, open }: BranchState, { base, isDraft }: Target, facts: BodyFacts): Promise<Delivery> {
    const { github, settings } = this.context;
    if (open) {
      const marker = readMarker(open.body);
      const result = marker?.kind === 'pull' && marker.proposal === facts.proposal.id ? 'opened' : 'updated';
      return this.#delivery(result, await refreshPull(github, open, isDraft, facts, this.#remarks), name, facts);
    }
    try {
      const pull = await openPull(github, { branch: name, base, draft: isDraft }, facts, settings, this.#remarks);
      return this.#delivery('opened', pull, name, facts);
    } catch (error) {
      const encode = (ref: string): string => ref.split('/').map(encodeURIComponent).join('/').replace(/[()]/g, '\\$&');
      const link = `${github.webUrl}/compare/${encode(base)}...${encode(name)}?expand=1`;
      this.#remarks.push(`The pull request could not be opened: [open it yourself](${link}). ${pullRemedy(error)}`);
      return this.#delivery('pushed', undefined, name, { ...facts, ciWaits: false });
    }
  }

  #isBase(branch: string): boolean {
    return branch === this.context.defaultBranch || branch === this.context.settings.base_branch;
  }

  async #facts(landed: WrittenCommit, purpose?: string): Promise<BodyFacts> {
    const { github, settings, runUrl } = this.context;
    const { proposal, files } = this.change;
    const fingerprint = await this.#fingerprint();
    const ciWaits = (await github.login()) === ACTIONS_BOT;
    return {
      ...landed,
      proposal,
      files,
      fingerprint,
      purpose,
      ciWaits,
      runUrl,
      triggerPhrase: settings.trigger_phrase,
    };
  }

  #patchOnly(why: string): Delivery {
    const { merge } = this.change.proposal;
    this.#remarks.push(why);
    if (merge) {
      const command = code(`git merge ${shortSha(merge)}`);
      this.#remarks.push(`To merge by hand, run ${command}. The patch shows only what was changed after that.`);
    }
    return this.#delivery('proposed');
  }

  #delivery(result: Delivery['result'], pull?: Pull, branch?: string, facts?: BodyFacts): Delivery {
    const link = pull && { number: pull.number, url: pull.html_url, draft: Boolean(pull.draft) };
    const { commit, wasRebased, ciWaits } = facts ?? {};
    return { result, pull: link, branch, commit, wasRebased, ciWaits, remarks: this.#remarks };
  }
}
