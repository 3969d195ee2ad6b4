/** What became of a proposal. */
export interface PublishResult {
  result: 'skipped' | 'answered' | 'opened' | 'updated' | 'pushed' | 'proposed';
  branch?: string;
  commit?: string;
  pull?: { number: number; url: string; draft: boolean };
  wasRebased?: boolean;
  /** GitHub did not take the push, or the pull request. */
  wasRefused?: boolean;
  /** The comment must say that CI waits, as nothing on the pull request does. */
  ciWaits?: boolean;
  /** Markdown that says why the work went where it did, and what to do about it. */
  explanations: string[];
}
