import { execFileSync } from 'node:child_process';

export type Environment = Record<string, string>;

/** What a program needs to start, on Windows too. Nothing else of the user's environment is passed on. */
const INHERITED = ['PATH', 'PATHEXT', 'SystemRoot', 'ComSpec', 'TEMP', 'TMP'];

/** An environment with its own home, so that the user's git and npm settings and credentials play no part. */
export function isolatedEnvironment(host: NodeJS.ProcessEnv, home: string): Environment {
  const env: Environment = { HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
  for (const name of INHERITED) {
    const value = host[name];
    if (value !== undefined) env[name] = value;
  }
  return env;
}

/** Runs git to its end and returns its output; throws if it fails. */
export function runGit(cwd: string, env: Environment, args: string[], input?: string | Buffer): Buffer {
  return execFileSync('git', args, { cwd, env, input, stdio: 'pipe', maxBuffer: Infinity });
}
