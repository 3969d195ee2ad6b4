// Each method does something on the stand-in GitHub, and returns the event that GitHub sends for it.
import { type Forge, isPull, type Issue, type Pull } from '../../src/demo/github/forge.js';
import {
  commentEvent,
  issueResource,
  pullResource,
  type Resource,
  userResource,
  type WorkflowEvent,
  workflowEvent,
} from '../../src/demo/github/resources.js';
import { paginate, type Routes } from '../../src/demo/github/routing.js';
import type { NewReview, Reviews, ThreadComment } from './reviews.js';
import type { NewWorkflowRun, WorkflowRuns } from './workflow-runs.js';

interface Origin {
  /** The scenario's issue, unless given. */
  on?: Issue;
  /** `maintainer`, who may write, unless given. */
  by?: string;
}

export class Events {
  readonly #labellings: { on: Issue; name: string; by: string }[] = [];

  constructor(
    private readonly forge: Forge,
    private readonly issue: Issue,
    private readonly reviews: Reviews,
    private readonly workflowRuns: WorkflowRuns,
  ) {}

  comment(body: string | null = '/agent fix', { on = this.issue, by = 'maintainer' }: Origin = {}): WorkflowEvent {
    return commentEvent(this.forge, on, by, body);
  }

  label(name = 'agent', { on = this.issue, by = 'maintainer' }: Origin = {}): WorkflowEvent {
    on.labels.push(name);
    this.#labellings.push({ on, name, by });
    const payload = { action: 'labeled', label: { name } };
    if (isPull(on)) return this.#onPull('pull_request', by, on, payload);
    const issue = { ...issueResource(this.forge, on), updated_at: this.forge.now() };
    return workflowEvent(this.forge, 'issues', by, { ...payload, issue });
  }

  pullRequest(pull: Pull, action = 'opened'): WorkflowEvent {
    return this.#onPull('pull_request', pull.author ?? 'ghost', pull, { action });
  }

  /** GitHub also sends an event for each inline comment: see `reviewComment`. */
  review(pull: Pull, fields?: NewReview): WorkflowEvent {
    const record = this.reviews.submit(pull, fields);
    // Events spell the state in lower case, and the API in upper.
    const review = { ...this.reviews.reviewResource(record), state: record.state.toLowerCase() };
    return this.#onPull('pull_request_review', record.author ?? 'ghost', pull, { action: 'submitted', review });
  }

  /** For a comment that `reviews.submit` or `reviews.reply` made. */
  reviewComment(record: ThreadComment): WorkflowEvent {
    const payload = { action: 'created', comment: this.reviews.commentResource(record) };
    return this.#onPull('pull_request_review_comment', record.author ?? 'ghost', record.thread.pull, payload);
  }

  workflowRun(on: Pull | string, fields?: NewWorkflowRun): WorkflowEvent {
    const run = this.workflowRuns.add(on, fields);
    const payload = { action: 'completed', workflow_run: this.workflowRuns.resource(run) };
    return workflowEvent(this.forge, 'workflow_run', run.actor, payload);
  }

  /** From CI outside Actions. */
  status(pull: Pull, state: 'success' | 'failure', description = ''): WorkflowEvent {
    const [id, sha] = [this.forge.nextId(), this.forge.headSha(pull)];
    const status = { id, context: 'ci/circleci', state, description, target_url: `https://ci.example.test/${id}` };
    this.workflowRuns.statuses.splice(0, 1, status);
    return workflowEvent(this.forge, 'status', 'circleci[bot]', {
      ...status,
      sha,
      branches: [{ name: pull.head, commit: { sha } }],
    });
  }

  /** It names no repository or sender, and its actor need not have any permission left. */
  schedule(): WorkflowEvent {
    return { name: 'schedule', actor: 'departed-maintainer', payload: { schedule: '17 4 * * *' } };
  }

  workflowDispatch(inputs: Record<string, string> = {}, branch = this.forge.repository.defaultBranch): WorkflowEvent {
    const ref = `refs/heads/${branch}`;
    return { ...workflowEvent(this.forge, 'workflow_dispatch', 'maintainer', { inputs, ref }), ref };
  }

  repositoryDispatch(action = 'agent', client_payload: Resource = {}): WorkflowEvent {
    return workflowEvent(this.forge, 'repository_dispatch', 'maintainer', { action, client_payload });
  }

  routes(): Routes {
    return {
      'GET ~/issues/{number}/events': (call) => {
        const here = this.#labellings.filter(({ on }) => `${on.number}` === call.param('number'));
        return paginate(
          call,
          here.map(({ name, by }) => ({ event: 'labeled', label: { name }, actor: userResource(by) })),
        );
      },
    };
  }

  /** These events check out a trial merge of the pull request, not its head. */
  #onPull(name: string, actor: string, pull: Pull, payload: Resource): WorkflowEvent {
    const { forge } = this;
    const { repository } = forge;
    const ref = `refs/pull/${pull.number}/merge`;
    const [base, head] = [`refs/heads/${pull.base}`, forge.headSha(pull) ?? ''];
    const tree = repository.git('merge-tree', '--write-tree', base, head);
    repository.git('update-ref', ref, repository.git('commit-tree', '-m', 'Trial merge', '-p', base, '-p', head, tree));
    return { ...workflowEvent(forge, name, actor, { ...payload, pull_request: pullResource(forge, pull) }), ref };
  }
}

/** The same event with another `action`, such as `edited`. */
export function withAction(event: WorkflowEvent, action: string): WorkflowEvent {
  return { ...event, payload: { ...event.payload, action } };
}
