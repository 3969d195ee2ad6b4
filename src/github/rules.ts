// The rulesets that apply to a branch, which need not exist yet.
import * as z from 'zod';
import type { GitHub } from './client.js';
import { ACTIONS_BOT } from './markers.js';

const ruleSchema = z.object({
  type: z.string(),
  ruleset_id: z.number().optional(),
  parameters: z
    .object({
      operator: z.string().optional(),
      pattern: z.string().optional(),
      negate: z.boolean().optional(),
      required_status_checks: z.array(z.object({ context: z.string() })).optional(),
    })
    .nullish(),
});
export type BranchRule = z.infer<typeof ruleSchema>;

/** The active rules, whoever may bypass them. */
export async function rulesFor({ api, repo }: GitHub, branch: string): Promise<BranchRule[]> {
  return z.array(ruleSchema).parse(await api.paginate(api.repos.getBranchRules, { ...repo, branch, per_page: 100 }));
}

/** Whether it is known that this token cannot push past the rule. */
export async function isBoundBy(github: GitHub, { ruleset_id }: BranchRule): Promise<boolean> {
  const ruleset = ruleset_id
    ? await github.api.repos.getRepoRuleset({ ...github.repo, ruleset_id }).catch(() => undefined)
    : undefined;
  const bypass = ruleset?.data.current_user_can_bypass;
  // A list of those who may bypass holds Apps, teams and roles, and the job's own token is none of them.
  return bypass ? bypass === 'never' || bypass === 'pull_requests_only' : (await github.login()) === ACTIONS_BOT;
}
