/** What became of a proposal. */
export interface PublishResult {
  result: 'skipped' | 'answered' | 'opened' | 'updated' | 'pushed' | 'proposed';
  branch?: string;
  commit?: string;
  pull?: { number: number; url: string; draft: boolean };
  /** It is the agent's own, and its description has this run's account. */
  verdict?: { before?: string; now?: string };
  /** What else has changed of the pull request, such as `the title`. */
  updated?: string[];
  /** Every thread that asked has the model's answer. */
  isAnsweredInThreads?: boolean;
  wasRebased?: boolean;
  /** GitHub did not take the push, or the pull request. */
  wasRefused?: boolean;
  /** Why CI has not started, where nothing on the pull request says so yet. */
  ciNote?: string;
  /** Markdown that says why the work went where it did, and what to do about it. */
  explanations: string[];
}
