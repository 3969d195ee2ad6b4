import { context } from '@actions/github';
import type { Repository } from './client.js';

interface WorkflowRun {
  event: { name: string; payload: unknown };
  repository: Repository;
  runUrl: string;
}

/** As the runner describes it. This makes no request. */
export function currentWorkflowRun(): WorkflowRun {
  const { repo, serverUrl, apiUrl, graphqlUrl, eventName, payload, runId } = context;
  // The variable may be empty. If it is unset the toolkit names github.com, which must not get another server's token.
  const isSameServer = URL.canParse(graphqlUrl) && new URL(graphqlUrl).origin === new URL(apiUrl).origin;
  return {
    event: { name: eventName, payload },
    repository: { ...repo, serverUrl, apiUrl, graphqlUrl: isSameServer ? graphqlUrl : `${apiUrl}/graphql` },
    runUrl: `${serverUrl}/${repo.owner}/${repo.repo}/actions/runs/${runId}`,
  };
}
