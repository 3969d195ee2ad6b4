// Evaluates `${{ }}` as a pull request on Linux would. What only a real run knows stays as it was written.
import { data, Evaluator, Lexer, Parser, type Expr } from '@actions/expressions';
import { Logical } from '@actions/expressions/ast';
import { truthy } from '@actions/expressions/result';
import { entriesOf } from '../../text/manifests.js';

export type Contexts = Record<string, unknown>;

const EXPRESSION = /\$\{\{((?:'[^']*'|[^']){0,2000}?)\}\}/g;
const MAX_TEXT_LENGTH = 64 * 1024;
const STATUS = { success: true, always: true, failure: false, cancelled: false };
const FUNCTIONS = new Map(
  Object.entries(STATUS).map(([name, value]) => [
    name,
    { name, minArgs: 0, maxArgs: 0, call: () => new data.BooleanData(value) },
  ]),
);

export const isUnresolved = (text: string): boolean => text.includes('${{');
export const holdsSecret = (text: string): boolean => /\$\{\{[^}]*\b(secrets\b|github\.token)/i.test(text);

/** A context of which only some members are known. To read another is an error, where GitHub would give null. */
class PartlyKnown extends data.Dictionary {
  constructor(private readonly lookUp: (key: string) => unknown) {
    super();
  }

  override get(key: string): data.ExpressionData {
    const value = this.lookUp(key);
    if (value === undefined) throw new Error(`${key} is not known before a run.`);
    return toData(value);
  }
}

export const lookedUp = (lookUp: (key: string) => unknown): data.Dictionary => new PartlyKnown(lookUp);

/** `others` stands for every member that is not named. */
export const partlyKnown = (members: Contexts, others?: unknown): data.Dictionary =>
  lookedUp(
    (key) => (entriesOf(members).find(([name]) => name.toLowerCase() === key.toLowerCase()) ?? [key, others])[1],
  );

const pairsOf = (value: unknown): { key: string; value: data.ExpressionData }[] =>
  entriesOf(value).map(([key, member]) => ({ key, value: toData(member) }));

function toData(value: unknown): data.ExpressionData {
  if (value instanceof data.Dictionary) return value;
  if (typeof value === 'string') return new data.StringData(value);
  if (typeof value === 'number') return new data.NumberData(value);
  if (typeof value === 'boolean') return new data.BooleanData(value);
  if (Array.isArray(value)) return new data.Array(...value.map(toData));
  return value ? new data.Dictionary(...pairsOf(value)) : new data.Null();
}

export const RUNNER_TEMP = '/tmp';

export interface PullRequest {
  baseBranch: string;
  baseCommit?: string;
  workspace?: string;
  repository?: string;
  actionPath?: string;
}

export function githubContext({ baseBranch, baseCommit, workspace, repository, actionPath }: PullRequest): unknown {
  const repo = { fork: false };
  const pull = partlyKnown({
    draft: false,
    merged: false,
    labels: [],
    title: '',
    body: '',
    user: { login: 'contributor', type: 'User' },
    base: partlyKnown({ ref: baseBranch, sha: baseCommit }),
    head: partlyKnown({ sha: 'HEAD', repo: partlyKnown(repo) }),
  });
  const event = {
    action: 'opened',
    pull_request: pull,
    repository: partlyKnown({ ...repo, default_branch: baseBranch }),
  };
  return partlyKnown({
    event_name: 'pull_request',
    ref: 'refs/pull/1/merge',
    ref_name: '1/merge',
    ref_type: 'branch',
    base_ref: baseBranch,
    sha: 'HEAD',
    actor: 'contributor',
    workspace,
    repository,
    action_path: actionPath,
    event: partlyKnown(event, null),
  });
}

export function pullRequestContexts(baseBranch: string): Contexts {
  return {
    github: githubContext({ baseBranch }),
    runner: partlyKnown({ os: 'Linux', arch: 'X64', temp: RUNNER_TEMP, debug: '', environment: 'github-hosted' }),
    steps: partlyKnown({}),
    needs: partlyKnown({}, { result: 'success', outputs: partlyKnown({}) }),
    vars: {},
    inputs: {},
    matrix: {},
    env: {},
  };
}

const parse = (source: string, contexts: Contexts): Expr =>
  new Parser(new Lexer(source).lex().tokens, Object.keys(contexts), [...FUNCTIONS.values()]).parse();

const evaluate = (expression: Expr, contexts: Contexts): data.ExpressionData =>
  new Evaluator(expression, new data.Dictionary(...pairsOf(contexts)), FUNCTIONS).evaluate();

function attempt<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch {
    return undefined;
  }
}

const resultOf = (source: string, contexts: Contexts): data.ExpressionData | undefined =>
  attempt(() => evaluate(parse(source, contexts), contexts));

/** The text of a YAML scalar, with its expressions filled in. */
export function interpolate(value: unknown, contexts: Contexts): string {
  const text = ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : '';
  if (text.length > MAX_TEXT_LENGTH) return '${{ too long }}';
  return text.replace(EXPRESSION, (whole, source: string) => {
    const result = resultOf(source, contexts)?.coerceString();
    return result === undefined || result.length * text.length > MAX_TEXT_LENGTH ** 2 / 64 ? whole : result;
  });
}

/** Any YAML value. An expression that stands alone may give a list or a map, as `fromJSON` does. */
export function resolve(value: unknown, contexts: Contexts): unknown {
  if (Array.isArray(value)) return value.map((item) => resolve(item, contexts));
  if (value && typeof value === 'object') {
    return Object.fromEntries(entriesOf(value).map(([key, member]) => [key, resolve(member, contexts)]));
  }
  if (typeof value !== 'string') return value;
  const alone = /^\s*\$\{\{((?:(?!\$\{\{)[^])*)\}\}\s*$/.exec(value)?.[1];
  const result = alone && resultOf(alone, contexts);
  return result ? (JSON.parse(JSON.stringify(result, data.replacer)) as unknown) : interpolate(value, contexts);
}

/** Whether an `if:` holds. Nothing if only a real run can tell. */
export function conditionHolds(condition: unknown, contexts: Contexts): boolean | undefined {
  if (typeof condition !== 'string') return condition === undefined || Boolean(condition);
  const decide = (expression: Expr): boolean | undefined => {
    if (!(expression instanceof Logical)) return attempt(() => truthy(evaluate(expression, contexts)));
    const decisive = expression.operator.lexeme === '||';
    const results = expression.args.map(decide);
    if (results.includes(decisive)) return decisive;
    return results.includes(undefined) ? undefined : !decisive;
  };
  return attempt(() => decide(parse(condition.replace(EXPRESSION, '$1'), contexts)));
}
